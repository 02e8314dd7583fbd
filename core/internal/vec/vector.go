// Package vec holds the loops over vectors and tables.
package vec

import (
	"slices"
	"unsafe"

	. "mdpbounds/core/internal/lanes"
)

// Add sets dst to x + y. Here and below, dst may be one of the inputs.
func Add(dst, x, y []float64) { combine[[opAdd]byte](dst, x, y, 0) }

// Subtract sets dst to x − y.
func Subtract(dst, x, y []float64) { combine[[opSubtract]byte](dst, x, y, 0) }

// Multiply sets dst to x·y, entry by entry.
func Multiply(dst, x, y []float64) { combine[[opMultiply]byte](dst, x, y, 0) }

// Divide sets dst to x/y, entry by entry.
func Divide(dst, x, y []float64) { combine[[opDivide]byte](dst, x, y, 0) }

// SumScaled sets dst to x + factor·y.
func SumScaled(dst, x []float64, factor float64, y []float64) {
	combine[[opAddScaled]byte](dst, x, y, factor)
}

// AddScaled adds factor times x to dst.
func AddScaled(dst []float64, factor float64, x []float64) { SumScaled(dst, dst, factor, x) }

// Dot returns x·y.
func Dot(x, y []float64) float64 {
	Need(len(x) == len(y))
	return DotRun(Offset(x, 0), Offset(y, 0), int64(len(x)))
}

// Scale sets dst to factor·x.
func Scale(dst []float64, factor float64, x []float64) { combine[[opScale]byte](dst, x, x, factor) }

// Shift sets dst to x + amount.
func Shift(dst, x []float64, amount float64) { combine[[opShift]byte](dst, x, x, amount) }

// Negate sets dst to 0 − x, which is never −0.
func Negate(dst, x []float64) { combine[[opNegate]byte](dst, x, x, 0) }

// Abs sets dst to |x|.
func Abs(dst, x []float64) { combine[[opAbs]byte](dst, x, x, 0) }

// Min sets dst to the lesser of x and y.
func Min(dst, x, y []float64) { combine[[opMin]byte](dst, x, y, 0) }

// Max sets dst to the greater of x and y.
func Max(dst, x, y []float64) { combine[[opMax]byte](dst, x, y, 0) }

// AtLeast sets dst to the greater of x and floor.
func AtLeast(dst, x []float64, floor float64) { combine[[opAtLeast]byte](dst, x, x, floor) }

// MarkInfinite turns each infinite entry into NaN, which RowMin and RowMax pass over.
func MarkInfinite(x []float64) { combine[[opMarkInfinite]byte](x, x, x, 0) }

const (
	opAdd = iota
	opSubtract
	opMultiply
	opDivide
	opAddScaled
	opScale
	opShift
	opNegate
	opAbs
	opMin
	opMax
	opAtLeast
	opMarkInfinite
)

func combine[Op any](dst, x, y []float64, scalar float64) {
	Need(len(dst) == len(x) && len(dst) == len(y))
	whole, left := len(dst)&^7, int64(len(dst)&7)
	if combineEights[Op](Offset(dst, 0), Offset(x, 0), Offset(y, 0), whole, scalar); left == 0 {
		return
	}
	var tail [16]float64
	p, q := unsafe.Pointer(&tail[0]), unsafe.Pointer(&tail[8])
	for k := range left {
		SetNumber(p, k, Number(Offset(x, whole), k))
		SetNumber(q, k, Number(Offset(y, whole), k))
	}
	combineEights[Op](p, p, q, 8, scalar)
	for k := range left {
		SetNumber(Offset(dst, whole), k, Number(p, k))
	}
}

// combineEights is compiled once for each operation, so only one case is left in
// its loop. It makes no call, which would keep its pointers out of registers.
func combineEights[Op any](out, p, q unsafe.Pointer, n int, scalar float64) {
	for k := Splat(scalar); n > 0; n -= 8 {
		a, b, c, d := Load(p, 0), Load(p, 2), Load(p, 4), Load(p, 6)
		e, f, g, h := Load(q, 0), Load(q, 2), Load(q, 4), Load(q, 6)
		switch Constant[Op]() {
		case opAdd:
			a, b, c, d = a.Add(e), b.Add(f), c.Add(g), d.Add(h)
		case opSubtract:
			a, b, c, d = a.Sub(e), b.Sub(f), c.Sub(g), d.Sub(h)
		case opMultiply:
			a, b, c, d = a.Mul(e), b.Mul(f), c.Mul(g), d.Mul(h)
		case opDivide:
			a, b, c, d = Quotient(a, e), Quotient(b, f), Quotient(c, g), Quotient(d, h)
		case opAddScaled:
			a, b, c, d = a.Add(k.Mul(e)), b.Add(k.Mul(f)), c.Add(k.Mul(g)), d.Add(k.Mul(h))
		case opScale:
			a, b, c, d = a.Mul(k), b.Mul(k), c.Mul(k), d.Mul(k)
		case opShift:
			a, b, c, d = a.Add(k), b.Add(k), c.Add(k), d.Add(k)
		case opNegate:
			a, b, c, d = k.Sub(a), k.Sub(b), k.Sub(c), k.Sub(d)
		case opAbs:
			a, b, c, d = a.Abs(), b.Abs(), c.Abs(), d.Abs()
		case opMin:
			a, b, c, d = Lesser(a, e), Lesser(b, f), Lesser(c, g), Lesser(d, h)
		case opMax:
			a, b, c, d = Greater(a, e), Greater(b, f), Greater(c, g), Greater(d, h)
		case opAtLeast:
			a, b, c, d = Greater(a, k), Greater(b, k), Greater(c, k), Greater(d, k)
		case opMarkInfinite:
			a, b, c, d = a.Sub(a.Sub(e)), b.Sub(b.Sub(f)), c.Sub(c.Sub(g)), d.Sub(d.Sub(h))
		}
		Store(out, 0, a)
		Store(out, 2, b)
		Store(out, 4, c)
		Store(out, 6, d)
		out, p, q = unsafe.Add(out, 64), unsafe.Add(p, 64), unsafe.Add(q, 64)
	}
}

// Fill sets every entry of dst to value.
func Fill(dst []float64, value float64) {
	if len(dst) > 0 {
		dst[0] = value
	}
	for filled := 1; filled < len(dst); filled *= 2 {
		copy(dst[filled:], dst[:filled])
	}
}

// NotAbove lists the places at which x is not above y by more than margin, reusing the space of list. No difference may be NaN.
func NotAbove(list []int32, x, y []float64, margin float64) []int32 {
	Need(len(x) == len(y))
	list = slices.Grow(list[:0], len(x))
	count, out := 0, Offset(list, 0)
	for from := 0; from < len(x); from += 8 {
		p, q := Offset(x, from), Offset(y, from)
		if from+8 <= len(x) {
			least := Lesser(Lesser(Load(p, 0).Sub(Load(q, 0)), Load(p, 2).Sub(Load(q, 2))), Lesser(Load(p, 4).Sub(Load(q, 4)), Load(p, 6).Sub(Load(q, 6))))
			if Low(least) > margin && High(least) > margin {
				continue
			}
		}
		for k := range int64(min(8, len(x)-from)) {
			*(*int32)(unsafe.Add(out, 4*count)) = int32(from) + int32(k)
			count += int(Flag(Number(p, k)-Number(q, k) <= margin))
		}
	}
	return list[:count]
}

// Differing lists the places at which x and y differ, reusing the space of list.
func Differing(list, x, y []int32) []int32 {
	Need(len(x) == len(y))
	list = list[:0]
	for from := 0; from < len(x); from += 8 {
		p, q := Offset(x, from), Offset(y, from)
		if from+8 <= len(x) && (Word(p, 0)^Word(q, 0))|(Word(p, 1)^Word(q, 1))|(Word(p, 2)^Word(q, 2))|(Word(p, 3)^Word(q, 3)) == 0 {
			continue
		}
		for k := from; k < min(from+8, len(x)); k++ {
			if x[k] != y[k] {
				list = append(list, int32(k))
			}
		}
	}
	return list
}
