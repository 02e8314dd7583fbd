// Package lanes is the vocabulary of the hot loops, which import it with a dot:
// two numbers in one register, and reads of memory that check no bounds.
package lanes

import "unsafe"

// In Go's wasm a call, a bounds check or a turn of a loop
// costs more than the arithmetic. The hot loops therefore
// check lengths once, read through these accessors, and do much in a turn.

func Offset[T any](slice []T, i int) unsafe.Pointer {
	var element T
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(slice)), i*int(unsafe.Sizeof(element)))
}

func Number(p unsafe.Pointer, i int64) float64 { return *(*float64)(unsafe.Add(p, i*8)) }

func SetNumber(p unsafe.Pointer, i int64, x float64) { *(*float64)(unsafe.Add(p, i*8)) = x }

func Word(p unsafe.Pointer, i int64) uint64 { return *(*uint64)(unsafe.Add(p, i*8)) }

// Index reads an int32 that is not negative, which saves extending its sign.
func Index(p unsafe.Pointer, i int64) int64 { return int64(*(*uint32)(unsafe.Add(p, i*4))) }

// Constant turns the type [n]byte into n. Go compiles a generic function once
// for each size, so there n is a constant, and one source unrolls to any length.
func Constant[Length any]() int64 {
	var bytes Length
	return int64(unsafe.Sizeof(bytes))
}

// Need guards an unchecked loop against a caller's mistake.
func Need(lengthsAgree bool) {
	if !lengthsAgree {
		panic("lengths do not agree")
	}
}

func Flag(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// Within is min(k, last) without a branch, so past its end a row repeats its last entry.
func Within(k, last int64) int64 { return last + (k-last)&((k-last)>>63) }

// DotRun returns the inner product of two runs of n numbers.
func DotRun(p, x unsafe.Pointer, n int64) float64 {
	s0, s1, s2, s3 := Splat(0), Splat(0), Splat(0), Splat(0)
	for ; n >= 16; n -= 16 {
		s0 = s0.Add(Load(p, 0).Mul(Load(x, 0)).Add(Load(p, 2).Mul(Load(x, 2))))
		s1 = s1.Add(Load(p, 4).Mul(Load(x, 4)).Add(Load(p, 6).Mul(Load(x, 6))))
		s2 = s2.Add(Load(p, 8).Mul(Load(x, 8)).Add(Load(p, 10).Mul(Load(x, 10))))
		s3 = s3.Add(Load(p, 12).Mul(Load(x, 12)).Add(Load(p, 14).Mul(Load(x, 14))))
		p, x = unsafe.Add(p, 128), unsafe.Add(x, 128)
	}
	s0 = s0.Add(s1).Add(s2.Add(s3))
	for ; n >= 2; n -= 2 {
		s0 = s0.Add(Load(p, 0).Mul(Load(x, 0)))
		p, x = unsafe.Add(p, 16), unsafe.Add(x, 16)
	}
	sum := Low(s0) + High(s0)
	if n == 1 {
		sum += float64(Number(p, 0) * Number(x, 0))
	}
	return sum
}
