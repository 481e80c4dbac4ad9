package ingest

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"
)

// isJiraXML knows Jira's export, which is a feed whose items have keys.
func isJiraXML(source string) bool {
	return strings.Contains(source[:min(len(source), 2000)], "<rss") && strings.Contains(source, "<key id=")
}

// parseJiraXML gives the issues with the keys that a table would have.
func parseJiraXML(source string) ([]*node, error) {
	var feed struct {
		Items []struct {
			Key         string `xml:"key"`
			Summary     string `xml:"summary"`
			Description string `xml:"description"`
			Link        string `xml:"link"`
			Type        string `xml:"type"`
			Priority    string `xml:"priority"`
			Status      string `xml:"status"`
			Resolution  string `xml:"resolution"`
			Category    struct {
				Key string `xml:"key,attr"`
			} `xml:"statusCategory"`
			Labels []string `xml:"labels>label"`
		} `xml:"channel>item"`
	}
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(&feed); err != nil {
		return nil, fmt.Errorf("not valid XML (%w); export it again", err)
	}
	list := &node{isList: true}
	for _, item := range feed.Items {
		var page pageReader
		if description, err := html.Parse(strings.NewReader(item.Description)); err == nil {
			page.walk(description)
			page.flush(block{})
		}
		entry := &node{}
		for _, pair := range [][2]string{
			{"key", item.Key}, {"summary", item.Summary}, {"description", section{blocks: page.blocks}.text()}, {"link", item.Link}, {"type", item.Type},
			{"priority", item.Priority}, {"status", item.Status}, {"resolution", item.Resolution}, {"statuscategory", item.Category.Key}, {"labels", strings.Join(item.Labels, ",")},
		} {
			entry.set(pair[0], pair[1])
		}
		list.items = append(list.items, entry)
	}
	return []*node{list}, nil
}
