// Package wire is the format of requests and replies. js/src/runtime/tape.ts is its other end.

// A message is a tree. Its shape is written on a tape of numbers, in prefix
// order, while its arrays lie apart in the module's memory, where the shim reads
// and writes them in bulk. The tape names each array only by its turn.
package wire

const (
	tagNull = iota
	tagFalse
	tagTrue
	tagNumber // The number.
	tagText   // The length, then each code point.
	tagList   // The length, then each item.
	tagObject // The length, then a text and a value for each field.
	tagFloats // The length. The data is the next array of this type.
	tagInts
	tagFlags
	tagTable // The number of inner sizes, each size, then an array.
	tagSent  // The ticket of an array that the shim has been sent already.
)

// Arrays is the bulk data of a message, each type in the order that the tape names it.
type Arrays struct {
	Floats [][]float64
	Ints   [][]int32
	Flags  [][]uint8
}

// Object is a set of named values, kept in order.
type Object struct {
	keys   []string
	values []any
}

// NewObject returns an empty Object.
func NewObject() *Object { return &Object{} }

// Set adds a field and returns the object. A value is a bool, int, float64,
// string, []string, []float64, []int32, []uint8, Table, *Object or []*Object.
// A nil object, or a table with no data, is left out.
func (o *Object) Set(key string, value any) *Object {
	switch v := value.(type) {
	case *Object:
		if v == nil {
			return o
		}
	case table:
		if v.absent {
			return o
		}
	}
	o.keys, o.values = append(o.keys, key), append(o.values, value)
	return o
}

// UnlessEmpty returns the object, or nil if it has no fields.
func (o *Object) UnlessEmpty() *Object {
	if len(o.keys) == 0 {
		return nil
	}
	return o
}

type table struct {
	data   any
	inner  []int
	absent bool
}

// Table marks flat data to be nested by the shim. Table(data, states) becomes
// [t][s], and Table(data, states, actions) becomes [t][s][a]. With no sizes it
// stays flat.
func Table[T float64 | int32 | uint8](data []T, inner ...int) any {
	return table{data: data, inner: inner, absent: data == nil}
}

type sent int

// SentTable is Table for data that went out while the call ran.
func SentTable(ticket int, inner ...int) any { return table{data: sent(ticket), inner: inner} }
