package wire

import "errors"

// ErrMalformed means that the shim and the module disagree: it is never the user's fault.
var ErrMalformed = errors.New("the request is malformed")

// deepest is far more nesting than any request has.
const deepest = 32

// Decode reads a message whose tape is the last array of floats, and uses it up.
func Decode(arrays Arrays) (Value, error) {
	last := len(arrays.Floats) - 1
	if last < 0 {
		return Value{}, ErrMalformed
	}
	d := decoder{Arrays: arrays, tape: arrays.Floats[last]}
	d.Floats = d.Floats[:last]
	value := d.value(0)
	if d.failed || len(d.tape) > 0 {
		return Value{}, ErrMalformed
	}
	return Value{value}, nil
}

type decoder struct {
	Arrays
	tape   []float64
	failed bool
}

// take removes the first item of a queue.
func take[T any](d *decoder, queue *[]T) (item T) {
	if len(*queue) == 0 {
		d.failed = true
		return item
	}
	// Its place is cleared, so that an array can be freed once its reader has done with it.
	item, (*queue)[0] = (*queue)[0], item
	*queue = (*queue)[1:]
	return item
}

// count reads a number of items, each of which needs at least one place on the tape.
func (d *decoder) count() int {
	n := take(d, &d.tape)
	if !(n >= 0 && n <= float64(len(d.tape))) {
		d.failed = true
		return 0
	}
	return int(n)
}

func (d *decoder) value(depth int) any {
	if d.failed = d.failed || depth > deepest; d.failed {
		return nil
	}
	switch tag := take(d, &d.tape); tag {
	case tagNull:
		return nil
	case tagFalse, tagTrue:
		return tag == tagTrue
	case tagNumber:
		return take(d, &d.tape)
	case tagText:
		points := make([]rune, d.count())
		for i := range points {
			points[i] = rune(d.tape[i])
		}
		d.tape = d.tape[len(points):]
		return string(points)
	case tagList:
		items := make([]Value, d.count())
		for i := range items {
			items[i] = Value{d.value(depth + 1)}
		}
		return items
	case tagObject:
		n := d.count()
		object := &Object{keys: make([]string, n), values: make([]any, n)}
		for i := range n {
			object.keys[i], _ = d.value(depth + 1).(string)
			object.values[i] = d.value(depth + 1)
		}
		return object
	case tagFloats:
		take(d, &d.tape)
		return take(d, &d.Floats)
	case tagInts:
		take(d, &d.tape)
		return take(d, &d.Ints)
	}
	d.failed = true
	return nil
}
