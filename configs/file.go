package configs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/viper"
)

// mergeFile reads a settings file on top of the defaults, which the parser must hold alone until then.
func (p *parser) mergeFile(path string, known []string) error {
	file, err := p.readFile(path)
	if err != nil {
		oneLine := strings.Join(strings.Fields(err.Error()), " ")
		return fmt.Errorf("settings file %s: %s", path, oneLine)
	}
	for _, key := range slices.Sorted(slices.Values(known)) {
		if p.takesText(key) && !isAsWritten(file.Get(key)) {
			p.refuse(key, "it takes text; put its value in quotes in "+path)
		}
	}
	for _, key := range slices.Sorted(slices.Values(file.AllKeys())) {
		isEmptySection := isSection(key, known) && !file.IsSet(key)
		if !isWithinSetting(key, known) && !isEmptySection {
			p.faults = append(p.faults, fmt.Sprintf("unknown setting %s in %s", key, path))
		}
	}
	return p.viper.MergeConfigMap(file.AllSettings())
}

// readFile takes a file for YAML unless its name says otherwise. viper's own readers of YAML and JSON would turn
// the secret 0123456 into 42798, and round a long one.
func (p *parser) readFile(path string) (*viper.Viper, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file := viper.New()
	var settings map[string]any
	switch filepath.Ext(path) {
	case ".toml":
		file.SetConfigType("toml")
		return file, file.ReadConfig(bytes.NewReader(content))
	case ".json":
		settings, err = decodeJSON(content)
	default:
		settings, err = decodeYAML(content, p.takesNumber)
	}
	if err != nil {
		return nil, err
	}
	return file, file.MergeConfigMap(settings)
}

// decodeJSON keeps each number as it is written.
func decodeJSON(content []byte) (settings map[string]any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if err := decoder.Decode(&settings); err != nil {
		return nil, err
	}
	if rest := bytes.TrimSpace(content[decoder.InputOffset():]); len(rest) > 0 {
		return nil, errors.New("more follows its JSON object")
	}
	return settings, nil
}

// A setting's default shows what it takes.

func (p *parser) takesText(key string) bool {
	_, isText := p.viper.Get(key).(string)
	return isText
}

func (p *parser) takesNumber(key string) bool {
	_, isNumber := p.viper.Get(key).(int)
	return isNumber
}

// isAsWritten reports whether a value from a file still has its own spelling. A number or a date of TOML does not.
func isAsWritten(value any) bool {
	switch value := value.(type) {
	case nil, string, bool, json.Number:
		return true
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isAsWritten(item) })
	}
	return false
}

func isSection(key string, known []string) bool {
	return slices.ContainsFunc(known, func(setting string) bool { return strings.HasPrefix(setting, key+".") })
}

// isWithinSetting accepts a setting, and what looks like a key inside its value. That value is refused
// as a whole, and may be a secret in braces.
func isWithinSetting(key string, known []string) bool {
	return slices.ContainsFunc(known, func(setting string) bool { return strings.HasPrefix(key+".", setting+".") })
}
