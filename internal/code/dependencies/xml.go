package dependencies

import (
	"encoding/xml"
	"io"
	"strings"
)

// An element is XML without a schema, since packages are named at many depths.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

func parseXML(content string) (root element, err error) {
	decoder := xml.NewDecoder(strings.NewReader(content))
	decoder.Entity = xml.HTMLEntity
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	err = decoder.Decode(&root)
	return root, err
}

// get is the attribute or the child of that name, in any case.
func (e element) get(name string) string {
	for _, attribute := range e.Attributes {
		if strings.EqualFold(attribute.Name.Local, name) {
			return strings.TrimSpace(attribute.Value)
		}
	}
	for _, child := range e.Children {
		if strings.EqualFold(child.XMLName.Local, name) {
			return strings.TrimSpace(child.Text)
		}
	}
	return ""
}

func (e element) walk(visit func(element)) {
	for _, child := range e.Children {
		visit(child)
		child.walk(visit)
	}
}

// addProperties keeps the first value of each; later ones are for a profile or under a condition.
func (l *listing) addProperties(group element) {
	for _, property := range group.Children {
		if _, set := l.properties[property.XMLName.Local]; !set {
			l.properties[property.XMLName.Local] = strings.TrimSpace(property.Text)
		}
	}
}
