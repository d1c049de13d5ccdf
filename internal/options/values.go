package options

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Setter reads the text of an option. Its error says what is wrong with the
// text, and leaves it to the surface to name the option.
type Setter func(text string) error

// Parsed stores what parse makes of the text.
func Parsed[T any](dst *T, parse func(string) (T, error)) Setter {
	return func(text string) error {
		value, err := parse(text)
		if err != nil {
			return err
		}
		*dst = value
		return nil
	}
}

// Text stores the text itself, if it passes a check.
func Text[T ~string](dst *T, check func(T) error) Setter {
	return Parsed(dst, func(text string) (T, error) {
		return T(text), check(T(text))
	})
}

// Count stores a whole number that is no less than least.
func Count(dst *int, least int) Setter {
	return Parsed(dst, func(text string) (int, error) {
		count, err := strconv.Atoi(text)
		if err != nil || count < least {
			return 0, fmt.Errorf("it takes a whole number of %d or more", least)
		}
		return count, nil
	})
}

// Switch stores true or false, as ParseSwitch reads them.
func Switch(dst *bool) Setter { return Parsed(dst, ParseSwitch) }

// ParseSwitch reads true or false. No text at all is true.
func ParseSwitch(text string) (bool, error) {
	if text == "" {
		return true, nil
	}
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, errors.New("it takes true or false")
	}
	return on, nil
}

// ParseTimeout reads a duration, or a whole number of seconds.
func ParseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	timeout, err := parseDuration(text)
	if err != nil || timeout < 0 {
		return 0, errors.New("it takes a duration such as 30s or 5m")
	}
	return timeout, nil
}

// ParseRetention reads how long a batch is kept. It demands a unit, because a
// number that was meant as days would lose the results within seconds.
func ParseRetention(text string) (time.Duration, error) {
	retention, err := parseDuration(text)
	if err != nil || retention < time.Second {
		return 0, errors.New("it takes a duration of a second or more, such as 90m, 12h or 7d")
	}
	return retention, nil
}

// parseDuration reads what time.ParseDuration does, and also days such as 7d or 1.5d.
func parseDuration(text string) (time.Duration, error) {
	number, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return time.ParseDuration(text)
	}
	days, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(strconv.FormatFloat(24*days, 'f', -1, 64) + "h")
}
