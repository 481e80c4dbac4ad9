package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/index"
)

// Column is named TABLE.COLUMN, or TABLE for all of one. Migrations pile up, so one goes by being dropped, not by losing a line.
var Column = &Kind{Noun: "column", Certainty: Known, home: func(file string) bool { return IsMigration(file) || strings.HasSuffix(file, ".sql") }, read: readMigration, mentions: queries}

const sqlName = "[\"'`\\[:]?(?:\\w+\\.)?(\\w+)[\"'`\\]]?"

var (
	undoing   = text.Pattern(`(?i)def (?:self\.)?down|exports\.down|function down|\bdown\s*[(:]|\+(?:goose|migrate) down|migrate:down`)
	doing     = text.Pattern(`(?i)def (?:self\.)?up|exports\.up|function up|\bup\s*[(:]|\+(?:goose|migrate) up|migrate:up`)
	tableName = text.Pattern(`(?i)(?:(?:alter|create) table(?: if(?: not)? exists| only)? |(?:alterTable|\btable|change_table|create_table|createTable|add_column|batch_alter_table|Schema::create)[( ] *|model_name=)` + sqlName)
	// Each has a table, if it names its own, and a column, unless all of the table goes.
	dropping = []compiledExpr{
		text.Pattern(`(?i)(?:remove_column|rename_column|\bop\.drop_column|removeColumn|Re(?:move|name)Field)[( ] *(?:model_name=)?` + sqlName + `, *(?:(?:old_)?name=)?` + sqlName),
		text.Pattern(`(?i)()(?:(?:drop|rename) column(?: if exists)? |(?:dropColumn|batch_op\.drop_column|renameColumn)\(|\bt\.(?:remove|rename) )` + sqlName),
		text.Pattern(`(?i)(?:drop table(?: if exists)? |(?:drop_table|rename_table|dropTable(?:IfExists)?)[( ] *)` + sqlName + `()`),
	}
)

// readMigration gives what a migration drops for good. A name that it speaks of again afterwards is being rebuilt.
func readMigration(file string, lines []string) (drops []End) {
	undoes, table := text.HasAny(file, ".down.", "_down.", "/down."), ""
	for i, line := range lines {
		if strings.HasSuffix(line, "Field(") { // Django spreads a step over lines
			line = text.Squeeze(strings.Join(lines[i:min(i+3, len(lines))], ""))
		}
		lower := strings.ToLower(line)
		if undoes = undoes && (!strings.Contains(lower, "up") || !doing().MatchString(line)); undoes {
			continue
		}
		if strings.Contains(lower, "down") && undoing().MatchString(line) {
			undoes, line = true, line[:undoing().FindStringIndex(line)[0]]
		}
		if isComment(line) {
			continue
		}
		var here []End
		if text.HasAny(lower, "table", "column", "rename", "remove") {
			if groups := tableName().FindStringSubmatch(line); groups != nil {
				table = groups[1]
			}
			for _, step := range dropping {
				for _, groups := range step().FindAllStringSubmatch(line, -1) {
					here = append(here, End{Role: Drops, Name: strings.TrimSuffix(cmp.Or(groups[1], table)+"."+groups[2], "."), Line: i + 1})
				}
			}
		}
		drops = slices.DeleteFunc(drops, func(drop End) bool {
			name := lastWord(drop.Name)
			return !strings.HasSuffix(lines[drop.Line-1], "Field(") && strings.Contains(line, name) && text.HasIdentifier(line, name) &&
				!slices.ContainsFunc(here, func(again End) bool { return lastWord(again.Name) == name })
		})
		drops = append(drops, here...)
	}
	return drops
}

// isOnlyColumn reports whether a column's name tells it from any other: it is compound, and each migration that has it names its table.
func (f *Finder) isOnlyColumn(def End) bool {
	table, name, _ := strings.Cut(def.Name, ".")
	return words.IsCompound(name) && !slices.ContainsFunc(f.Holders(name), func(file *index.File) bool {
		if !Column.home(file.Path) {
			return false
		}
		owner, lines := "", f.source.File(file.Path).UnmaskedLines()
		return slices.ContainsFunc(lines, func(line string) bool {
			if text.HasAny(line, "able", "ABLE", "model_name", "add_column", "Schema::") {
				if groups := tableName().FindStringSubmatch(line); groups != nil {
					owner = groups[1]
				}
			}
			return text.HasIdentifier(line, name) && owner != "" && !strings.EqualFold(owner, table)
		})
	})
}

var tableInQuery = text.Pattern(`(?i)\b(?:from|join|into|update)(?:\s|\\n)+` + sqlName + `(?:\s+(?:as\s+)?(\w+))?`)

func couldQuery(file string) bool { return isCode(file) || text.HasAnySuffix(file, ".sql", ".prisma") }

// queries reports whether a line has the column in a statement on its table, or reads it from a value named after that table.
func queries(def End, file string, lines []string, i int) bool {
	table, name, isColumn := strings.Cut(def.Name, ".")
	if IsMigration(file) || !couldQuery(file) || !text.HasIdentifier(lines[i], cmp.Or(name, table)) {
		return false
	}
	if isColumn && (table == "" || text.HasAny(lines[i], singular(table)+"."+name, singular(table)+"->"+name)) && !strings.Contains(lines[i], "ignored_columns") {
		return true
	}
	around := lines[i]
	if isColumn {
		around = statementAround(lines, i)
	}
	tables := tableInQuery().FindAllStringSubmatch(around, -1)
	return text.HasAny(around, "SELECT", "INSERT", "UPDATE", "DELETE", "FROM", "JOIN", "select ", "insert into", "delete from") && slices.ContainsFunc(tables, func(groups []string) bool {
		isQualified := strings.Contains(lines[i], "."+name)
		return groups[1] == table && (!isColumn || !isQualified || text.HasAny(lines[i], table+"."+name, cmp.Or(groups[2], table)+"."+name))
	})
}

// statementAround reaches, both ways, to where a string starts or ends, but goes on through a list of strings.
func statementAround(lines []string, i int) string {
	const reach = 80
	bounds := func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "" || strings.Count(line, "`")%2 == 1 || text.HasAny(line, `"""`, "<<") || strings.HasSuffix(line, ";") || strings.Contains(line, `"`) && !text.HasAnyPrefix(line, `"`, "+")
	}
	from, to := i, i
	for from > max(i-reach, 0) && !bounds(lines[from]) {
		from--
	}
	for to < min(i+reach, len(lines)-1) && (!bounds(lines[to]) || to == i && strings.Count(lines[i], "`") == 1) {
		to++
	}
	return strings.Join(lines[from:to+1], "\n")
}
