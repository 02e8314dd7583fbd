package kernel

import "unsafe"

// In Go's wasm a call, a bounds check or a turn of a loop
// costs more than the arithmetic. The hot loops therefore
// check lengths once, read through these accessors, and do much in a turn.

func offset[T any](slice []T, i int) unsafe.Pointer {
	var element T
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(slice)), i*int(unsafe.Sizeof(element)))
}

func number(p unsafe.Pointer, i int64) float64 { return *(*float64)(unsafe.Add(p, i*8)) }

func setNumber(p unsafe.Pointer, i int64, x float64) { *(*float64)(unsafe.Add(p, i*8)) = x }

func word(p unsafe.Pointer, i int64) uint64 { return *(*uint64)(unsafe.Add(p, i*8)) }

func index(p unsafe.Pointer, i int64) int64 { return int64(*(*int32)(unsafe.Add(p, i*4))) }

// constant turns the type [n]byte into n. Go compiles a generic function once
// for each size, so there n is a constant, and one source unrolls to any length.
func constant[Length any]() int64 {
	var bytes Length
	return int64(unsafe.Sizeof(bytes))
}

// need guards an unchecked loop against a caller's mistake.
func need(lengthsAgree bool) {
	if !lengthsAgree {
		panic("kernel: lengths do not agree")
	}
}
