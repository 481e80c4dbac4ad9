package dependencies

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

func readPom(content string, into *listing) error {
	project, err := parseXML(content)
	group := project.get("groupId")
	for _, child := range project.Children {
		switch child.XMLName.Local {
		case "parent":
			group = cmp.Or(group, child.get("groupId"))
		case "properties": // before those of profiles
			into.addProperties(child)
		}
	}
	into.own, into.properties["project.groupId"] = group+":"+project.get("artifactId"), group
	project.walk(func(e element) {
		switch tag := e.XMLName.Local; tag {
		case "properties":
			into.addProperties(e)
		case "dependency", "parent", "plugin", "extension", "path", "annotationProcessorPath":
			if artifact := e.get("artifactId"); artifact != "" {
				into.add(cmp.Or(e.get("groupId"), "org.apache.maven.plugins")+":"+artifact, e.get("version"))
			}
		}
	})
	return err
}

// jvmPackages has the common artifacts whose package cannot be told from their name.
var jvmPackages = map[string]string{
	"com.google.guava:guava": "com.google.common", "com.google.guava:guava-testlib": "com.google.common.testing",
	"com.google.truth:truth": "com.google.common.truth", "commons-io:commons-io": "org.apache.commons.io",
	"commons-codec:commons-codec": "org.apache.commons.codec", "joda-time:joda-time": "org.joda.time",
	"org.apache.httpcomponents:httpclient": "org.apache.http", "com.google.errorprone:error_prone_core": "com.google.errorprone.bugpatterns",
	"com.fasterxml.jackson.core:jackson-core": "com.fasterxml.jackson.core", "com.fasterxml.jackson.core:jackson-annotations": "com.fasterxml.jackson.annotation",
}

// packaging has the words of artifacts' names that their packages lack.
const packaging = " all android api bom classic client clients core impl java jvm ktx lib runtime starter "

// jvmImports wants a package from the artifact's makers that has the words of its name.
func jvmImports(e entry) Imports {
	if known := jvmPackages[e.name]; known != "" {
		found := under(".", known)
		found.Guessed = true
		return found
	}
	group, artifact, _ := strings.Cut(e.name, ":")
	makers := segments(group)
	wanted := convert.Filter(segments(artifact), func(word string) bool { return !text.IsListed(word, packaging) })
	if len(wanted) == 0 && artifact != "" {
		wanted = makers
	}
	return Imports{Guessed: true, dotted: true, Words: slices.Collect(slices.Chunk(slices.Concat(wanted, makers[max(len(makers)-1, 0):]), 1)), provides: func(module string) bool {
		parts := segments(module)
		if len(parts) < 2 || len(wanted) == 0 {
			return false
		}
		owner := parts[convert.Bit(text.IsListed(parts[0], " com org net io dev app "))]
		return (slices.Contains(makers, owner) || owner == wanted[0]) && !slices.ContainsFunc(wanted, func(word string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, word) })
		})
	}}
}
