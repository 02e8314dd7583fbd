package kernel

import (
	"math"
	"unsafe"
)

// Range returns the least and the greatest of v, passing over NaN.
func Range(v []float64) (least, greatest float64) { return extent[[0]byte](v, v) }

// RangeOfChange is the Range of x − y.
func RangeOfChange(x, y []float64) (least, greatest float64) { return extent[[1]byte](x, y) }

func extent[Subtracts any](x, y []float64) (float64, float64) {
	need(len(x) == len(y))
	p, q, n := offset(x, 0), offset(y, 0), len(x)
	least, greatest := splat(math.Inf(1)), splat(math.Inf(-1))
	least2, greatest2 := least, greatest
	for ; n >= 4; n -= 4 {
		a, b := load(p, 0), load(p, 2)
		if constant[Subtracts]() == 1 {
			a, b = a.Sub(load(q, 0)), b.Sub(load(q, 2))
		}
		least, greatest, least2, greatest2 = lesser(a, least), greater(a, greatest), lesser(b, least2), greater(b, greatest2)
		p, q = unsafe.Add(p, 32), unsafe.Add(q, 32)
	}
	for k := range int64(n) {
		a := splat(number(p, k))
		if constant[Subtracts]() == 1 {
			a = a.Sub(splat(number(q, k)))
		}
		least, greatest = lesser(a, least), greater(a, greatest)
	}
	least, greatest = lesser(least2, least), greater(greatest2, greatest)
	return low(lesser(splat(high(least)), least)), low(greater(splat(high(greatest)), greatest))
}

// MaxAbs returns the sup-norm of v, passing over NaN.
func MaxAbs(v []float64) float64 {
	p, n := offset(v, 0), len(v)
	a, b, c, d := splat(0), splat(0), splat(0), splat(0)
	for ; n >= 8; n -= 8 {
		a, b, c, d = greater(load(p, 0).Abs(), a), greater(load(p, 2).Abs(), b), greater(load(p, 4).Abs(), c), greater(load(p, 6).Abs(), d)
		p = unsafe.Add(p, 64)
	}
	for k := range int64(n) {
		a = greater(splat(number(p, k)).Abs(), a)
	}
	a = greater(greater(a, b), greater(c, d))
	return low(greater(splat(high(a)), a))
}

// ChangesBy says whether every entry of x − y is within share·(|x| + |scale|) of amount.
func ChangesBy(x, y []float64, amount, share float64, scale []float64) bool {
	need(len(x) == len(y) && len(x) == len(scale) && len(x) >= 2)
	p, q, z, shift, allowed, signs := offset(x, 0), offset(y, 0), offset(scale, 0), splat(amount), splat(share), splat(0)
	for k, last := int64(0), int64(len(x)-2); k <= last+1; k += 2 {
		at := within(k, last)
		miss := load(p, at).Sub(load(q, at)).Sub(shift).Abs()
		signs = orBits(signs, load(p, at).Abs().Add(load(z, at).Abs()).Mul(allowed).Sub(miss))
	}
	return !math.Signbit(low(signs)) && !math.Signbit(high(signs))
}
