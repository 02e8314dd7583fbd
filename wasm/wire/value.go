package wire

// Value is part of a request. The shim has checked its types, so an accessor
// of the wrong type, or of a missing field, just gives the zero value.
type Value struct{ value any }

func as[T any](v Value) T {
	typed, _ := v.value.(T)
	return typed
}

// Get returns a field of an object.
func (v Value) Get(key string) Value {
	if field := v.field(key); field != nil {
		return Value{*field}
	}
	return Value{}
}

// Take is Get for a large field that is read once. It leaves the object without it, so that it can be freed.
func (v Value) Take(key string) (taken Value) {
	if field := v.field(key); field != nil {
		taken.value, *field = *field, nil
	}
	return taken
}

func (v Value) field(key string) *any {
	if object := as[*Object](v); object != nil {
		for i, name := range object.keys {
			if name == key {
				return &object.values[i]
			}
		}
	}
	return nil
}

// Given says whether the value is there.
func (v Value) Given() bool { return v.value != nil }

// Bool returns a boolean.
func (v Value) Bool() bool { return as[bool](v) }

// Number returns a number.
func (v Value) Number() float64 { return as[float64](v) }

// NumberOr returns a number, or fallback if none was given.
func (v Value) NumberOr(fallback float64) float64 {
	if v.Given() {
		return v.Number()
	}
	return fallback
}

// Int returns a whole number.
func (v Value) Int() int { return int(v.Number()) }

// Text returns a string.
func (v Value) Text() string { return as[string](v) }

// List returns the items of a list.
func (v Value) List() []Value { return as[[]Value](v) }

// Floats returns a Float64Array. It is the module's own copy, to keep or change.
func (v Value) Floats() []float64 { return as[[]float64](v) }

// Ints returns an Int32Array. It is the module's own copy, to keep or change.
func (v Value) Ints() []int32 { return as[[]int32](v) }
