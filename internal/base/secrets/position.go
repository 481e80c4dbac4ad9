package secrets

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

const (
	positionRule   = "credential-argument"
	longestCommand = 400
)

// position is a place in a command, a call or a header where a secret stands with no name of its own.
type position struct {
	keywords string // parted by |
	needs    string // in the text after the keyword, which saves running the expression
	level    suspicion
	after    string // matches from the keyword's end; its group is the secret
}

const (
	reQuoted = `"[^"\n]*"|'[^'\n]*'`
	reWord   = `(` + reQuoted + `|[^\s"'\x60;|&,()[\]\\-][^\s"'\x60;|&,()\]\\]*)`
	reGap    = `(?:[ =]+(?:\\\s+)?|["'],\s*["'])` // in a shell, or in a list of arguments
	reFlag   = `["']?,?\s(?:(?:[^\n|;&]|\\\r?\n)*?[\s"'])??-`
	reArg    = `(?:` + reQuoted + `|[^"'(),]|\([^()]*\))+,\s*`
	reSecond = `\s*` + reArg + `(?:Some\()?(` + reQuoted + `)`
	reThird  = `\s*` + reArg + reArg + `(` + reQuoted + `)`
)

var positions = []position{
	{"mysql|mariadb", "-p", strong, `(?:-?(?:dump|admin|import|check))?` + reFlag + `p` + reWord},
	{"7z", "-p", strong, `a?` + reFlag + `p` + reWord},
	{" login|sshpass|mongo", "-p", strong, `(?:sh|dump|restore|export|import)?` + reFlag + `p` + reGap + reWord},
	{"redis-cli", "-a", strong, reFlag + `a` + reGap + reWord},
	{"sqlcmd|mosquitto_pub|mosquitto_sub|zip", "-P", strong, reFlag + `P` + reGap + reWord},
	{"ldap", "-w", strong, `[a-z]+` + reFlag + `w` + reGap + reWord},
	{"openssl enc", "-k", strong, reFlag + `k` + reGap + reWord},
	{"curl ", "-u", strong, `(?:(?:[^\n|;&]|\\\r?\n)*?\s)??-(?:u|-user)[ =]*["']?[^\s:]+:` + reWord},
	{"smbclient", "%", strong, reFlag + `U *["']?[^\s%]+%` + reWord},
	{"htpasswd ", "b", strong, `-\w*b\w* (?:-\w+ )*\S+ \S+ ` + reWord},
	{"add_user |change_password ", " ", weak, `\S+ ` + reWord},
	{"echo ", "chpasswd", strong, `["']?[^\s:]+:([^\s"']+)["']? *\| *(?:sudo )?chpasswd`},
	{"echo ", "-stdin", strong, `(?:-n )?` + reWord + ` *\|[^|\n]*--(?:password-)?stdin`},
	{"convertto-securestring", " ", strong, `(?i: +-\w+)* +(` + reQuoted + `)`},
	{"jdbc:oracle:", "@", strong, `\w+:\w+/([^\s@]+)@`},
	{"sqlplus ", "/", strong, `(?:-\w+ )*\w+/([^\s@]+)`},
	{"identified ", " ", strong, `(?i:with \w+ )?(?i:by) (` + reQuoted + `|\w*\d\w*)`},
	{"basicauth|basic_auth|networkcredential|passwordcredential|passwordauthentication", "(", strong, `s?\(` + reSecond},
	{"auth=|auth =", "(", strong, ` ?\(` + reSecond},
	{"login(|authenticate(|auth(|signin(|sign_in(|credentials(|credential(|credentials.basic(|credentials.create(", ",", weak, reSecond},
	{"getconnection(|connect(|pdo(|mysqli(|plainauth(", ",", weak, reThird},
	{"basic_auth ", ",", strong, reSecond},
	{"fernet(|secretkeyspec(|symmetricsecuritykey(|newcipher(", "", weak, `(?:[\w.[\]]+\(|b)?(` + reQuoted + `)`},
	{"cookie:", "=", weak, `(?:[^\n]*?[ ;"'])??(?i:[\w.-]*(?:sess|sid)[\w.-]*)=([\w%.+/=-]+)`},
	{"sig=|signature=", "", weak, `([\w%+/-]{20,}=*)`},
	{"basic ", "", weak, `((?:[\w+/]{4}){4,}(?:[\w+/]{2}==|[\w+/]{3}=)?)(?:["'\s]|$)`},
}

// index files the position under each of its keywords.
func (p position) index(x *keywordIndex) {
	compiled := text.Pattern(`^(?:` + p.after + `)`)
	for word := range strings.SplitSeq(p.keywords, "|") {
		x.add(word, func(s *scanner, at int) {
			start := at + len(word)
			rest := s.statementFrom(start)
			if s.syntax == lockfile || !strings.Contains(rest, p.needs) {
				return
			}
			if groups := compiled().FindStringSubmatchIndex(rest); groups != nil {
				s.addArgument(start+groups[2], start+groups[3], p.level)
			}
		})
	}
}

// statementFrom gives the rest of the line, and the lines that continue it.
func (s *scanner) statementFrom(start int) string {
	rest := s.text[start:min(len(s.text), start+longestCommand)]
	end := endOfLine(rest, 0)
	for n := 1; n < reach && end < len(rest) && text.HasAnySuffix(strings.TrimSuffix(s.text[:start+end], "\r"), `\`, "(", ","); n++ {
		end = endOfLine(rest, end+1)
	}
	return rest[:end]
}

// addArgument masks a password that is known by its place, without its quotes.
func (s *scanner) addArgument(start, end int, level suspicion) {
	if isQuote(s.text[start]) {
		start, end = start+1, end-1
	} else if !s.syntax.isConfig() && !isQuote(s.text[start-1]) {
		level = weak // the next word of a sentence
	}
	if t := (site{name: name{"password"}, level: level}); t.holdsSecret(s.text[start:end]) {
		s.add(start, end, positionRule, false)
	}
}

// passwordFile masks the last field of each line of PostgreSQL's host:port:database:user:password.
func (s *scanner) passwordFile() {
	at := 0
	for line := range strings.Lines(s.text) {
		if fields := strings.SplitN(strings.TrimRight(line, "\r\n"), ":", 5); len(fields) == 5 && line[0] != '#' && !isPlaceholder(fields[4]) {
			end := at + len(strings.TrimRight(line, "\r\n"))
			s.add(end-len(fields[4]), end, positionRule, false)
		}
		at += len(line)
	}
}
