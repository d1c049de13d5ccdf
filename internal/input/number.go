package input

import (
	"math"
	"strconv"
)

// maxNumber stands for any larger number too. No limit allows it.
const maxNumber = math.MaxInt32

// atoi reads a whole number, which may be negative.
func atoi(word []byte) (n int, ok bool) {
	sign := 1
	if len(word) > 0 && word[0] == '-' {
		sign = -1
		word = word[1:]
	}
	for _, c := range word {
		if !isDigit(c) {
			return 0, false
		}
		n = int(min(int64(n)*10+int64(c-'0'), maxNumber))
	}
	return sign * n, len(word) > 0
}

// wholeNumber also reads one written with a point or an exponent.
func wholeNumber(word []byte) (int, bool) {
	if n, ok := atoi(word); ok {
		return n, true
	}
	if len(word) == 0 || !isDigit(word[len(word)-1]) {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(word), 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) > maxNumber {
		return 0, false
	}
	return int(f), true
}

func isDigit(c byte) bool { return c-'0' <= 9 }
