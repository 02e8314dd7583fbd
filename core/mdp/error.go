package mdp

import (
	"math"
	"strconv"
)

// InputError is a fault in what the user gave. Path and Text read as one
// sentence that gives the place, the value found and the remedy.
type InputError struct {
	Path, Text string
	// TooLarge says that the input is sound, but past a limit that only its values reveal.
	TooLarge bool
}

func (e *InputError) Error() string { return e.Path + " " + e.Text }

// Invalid returns an InputError whose text is Format(format, args...).
func Invalid(path, format string, args ...any) error {
	return &InputError{Path: path, Text: Format(format, args...)}
}

// TooLarge is Invalid for input that is sound, but past a limit.
func TooLarge(path, format string, args ...any) error {
	return &InputError{Path: path, Text: Format(format, args...), TooLarge: true}
}

// Format fills each %d, %v or %s with the next int, int32, float64 or string,
// and spells numbers as JavaScript does. Package fmt would add a seventh to the module's size.
func Format(format string, args ...any) string {
	text := ""
	for _, arg := range args {
		at := 0
		for format[at] != '%' {
			at++
		}
		text, format = text+format[:at], format[at+2:]
		switch value := arg.(type) {
		case int:
			text += strconv.Itoa(value)
		case int32:
			text += strconv.Itoa(int(value))
		case float64:
			text += spell(value)
		default:
			text += value.(string)
		}
	}
	return text + format
}

func spell(x float64) string {
	switch {
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	}
	return strconv.FormatFloat(x, 'g', 12, 64)
}

// Within places an InputError under parent. Other errors, and nil, pass through.
func Within(parent string, err error) error {
	if input, ok := err.(*InputError); ok {
		return &InputError{Path: parent + "." + input.Path, Text: input.Text, TooLarge: input.TooLarge}
	}
	return err
}

// At returns the path of an entry, such as cost[3][1].
func At(path string, indices ...int) string {
	for _, i := range indices {
		path += "[" + strconv.Itoa(i) + "]"
	}
	return path
}

// LargestInput is the largest size of a cost, an error or a position. Sums of
// such numbers over any horizon stay far from overflow.
const LargestInput = 1e100

// CheckFinite refuses NaN and sizes above LargestInput. With a width, values is a table.
func CheckFinite(path string, values []float64, width ...int) error {
	for i, x := range values {
		if !(math.Abs(x) <= LargestInput) {
			return Invalid(entryAt(path, i, width), "is %v. Give a finite number, no larger than 1e100.", x)
		}
	}
	return nil
}

func entryAt(path string, i int, width []int) string {
	if len(width) > 0 {
		return At(path, i/width[0], i%width[0])
	}
	return At(path, i)
}

// CheckLength refuses a list that does not have want entries.
func CheckLength(path string, found, want int) error {
	if found != want {
		return Invalid(path, "has %d entries, but needs %d.", found, want)
	}
	return nil
}
