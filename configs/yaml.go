package configs

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// decodeYAML gives each value as the text that is written, unless it is null or its setting takes a number.
func decodeYAML(content []byte, takesNumber func(key string) bool) (settings map[string]any, err error) {
	var document yaml.Node
	err = yaml.Unmarshal(content, &document)
	if err != nil && strings.Contains(err.Error(), "unknown anchor") {
		return nil, errors.New("a value that starts with * needs quotes") // The library's error would show it.
	}
	if err != nil {
		return nil, err
	}
	if err := markAsText(&document, "", takesNumber); err != nil {
		return nil, err
	}
	err = document.Decode(&settings)
	return settings, err
}

// markAsText tags the values under a node as strings. The key is the node's path, such as redis.url.
func markAsText(node *yaml.Node, key string, takesNumber func(key string) bool) error {
	if node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null" && !takesNumber(key) {
		node.Tag = "!!str"
	}
	if node.Kind != yaml.MappingNode {
		for _, item := range node.Content {
			if err := markAsText(item, key, takesNumber); err != nil {
				return err
			}
		}
		return nil
	}
	for i := 0; i < len(node.Content); i += 2 {
		name, value := node.Content[i], node.Content[i+1]
		path := strings.ToLower(strings.TrimPrefix(key+"."+name.Value, "."))
		if isTakenForSyntax(name, value) {
			return fmt.Errorf("line %d: the value of %s starts with !, & or #, and so needs quotes", name.Line, path)
		}
		if err := markAsText(value, path, takesNumber); err != nil {
			return err
		}
	}
	return nil
}

var (
	secretName   = regexp.MustCompile(`(?i)(password|token)$`)
	tightComment = regexp.MustCompile(`^#\S`)
)

// isTakenForSyntax reports whether YAML reads what was meant as a value as a tag, an anchor or a comment.
func isTakenForSyntax(name, value *yaml.Node) bool {
	if value.Kind != yaml.ScalarNode {
		return false
	}
	hasOwnTag := !strings.HasPrefix(value.ShortTag(), "!!")
	if hasOwnTag {
		return true
	}
	isAbsent := value.Value == "" && value.Style&^yaml.TaggedStyle == 0
	if !isAbsent || !secretName.MatchString(name.Value) {
		return false
	}
	isTagged := value.Style&yaml.TaggedStyle != 0
	return isTagged || value.Anchor != "" || tightComment.MatchString(name.LineComment+value.LineComment)
}
