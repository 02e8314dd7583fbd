package kernel

import (
	"math"
	"unsafe"
)

// ln 2 in two parts. The first is short, so that its whole multiples are exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Exp sets dst to exp(x − shift), to a few units in the last place. Exponents
// below −708, and NaN, give 0: that is how −∞ − (−∞) should read for a weight.
// Exponents above 709.4 give +∞.
func Exp(dst, x []float64, shift float64) {
	need(len(dst) == len(x))
	even := len(x) &^ 1
	exponentials(offset(dst, 0), offset(x, 0), int64(even), shift)
	if even < len(x) {
		last := [2]float64{x[even]}
		exponentials(unsafe.Pointer(&last), unsafe.Pointer(&last), 2, shift)
		dst[even] = last[0]
	}
}

// exponentials writes x as k ln 2 + r, and sums Taylor's series for r. n is even.
func exponentials(dst, p unsafe.Pointer, n int64, shift float64) {
	// Adding rounder leaves the exponent of 2ᵏ in the lowest bits.
	const rounder = 0x1.8p52 + 1023
	by, least, most, zero, one := splat(shift), splat(-708), splat(710), splat(0), splat(1)
	log2e, round, high, low := splat(math.Log2E), splat(rounder), splat(ln2High), splat(ln2Low)
	c2, c3, c4, c5, c6, c7 := splat(1./2), splat(1./6), splat(1./24), splat(1./120), splat(1./720), splat(1./5040)
	c8, c9, c10, c11, c12 := splat(1./40320), splat(1./362880), splat(1./3628800), splat(1./39916800), splat(1./479001600)
	for i := int64(0); i < n; i += 2 {
		given := load(p, i).Sub(by)
		x := lesser(given, most)
		rounded := x.Mul(log2e).Add(round)
		k := rounded.Sub(round)
		r := x.Sub(k.Mul(high)).Sub(k.Mul(low))
		r2 := r.Mul(r)
		r4 := r2.Mul(r2)
		tail := c8.Add(c9.Mul(r)).Add(r2.Mul(c10.Add(c11.Mul(r)))).Add(r4.Mul(c12))
		tail = c4.Add(c5.Mul(r)).Add(r2.Mul(c6.Add(c7.Mul(r)))).Add(r4.Mul(tail))
		series := one.Add(r.Add(r2.Mul(c2.Add(c3.Mul(r))).Add(r4.Mul(tail))))
		store(dst, i, ifAbove(given, least, series.Mul(shiftUp(rounded)), zero))
	}
}

// Log sets dst to log x, to a few units in the last place. x is finite and not negative.
func Log(dst, x []float64) {
	need(len(dst) == len(x))
	even := len(x) &^ 1
	logarithms(offset(dst, 0), offset(x, 0), int64(even))
	if even < len(x) {
		last := [2]float64{x[even]}
		logarithms(unsafe.Pointer(&last), unsafe.Pointer(&last), 2)
		dst[even] = last[0]
	}
}

// logarithms writes x as 2ᵏ m with m near 1, and sums the series of 2 atanh((m−1)/(m+1)). n is even.
func logarithms(dst, p unsafe.Pointer, n int64) {
	zero, one, none, whole := splat(0), splat(1), splat(math.Inf(-1)), splat(0x1p52)
	normal, lift, bias, liftedBias := splat(0x1p-1000), splat(0x1p100), splat(0x1p52+1023), splat(0x1p52+1123)
	carry, high, low := subtractBits(one, splat(math.Sqrt2/2)), splat(ln2High), splat(ln2Low)
	c3, c5, c7, c9, c11 := splat(2./3), splat(2./5), splat(2./7), splat(2./9), splat(2./11)
	c13, c15, c17, c19 := splat(2./13), splat(2./15), splat(2./17), splat(2./19)
	for i := int64(0); i < n; i += 2 {
		given := load(p, i)
		x := ifAbove(given, normal, given, given.Mul(lift))
		exponent := shiftDown(addBits(x, carry))
		m := addBits(subtractBits(x, shiftUp(exponent)), one)
		k := addBits(exponent, whole).Sub(ifAbove(given, normal, bias, liftedBias))
		s := quotient(m.Sub(one), m.Add(one))
		s2 := s.Mul(s)
		s4 := s2.Mul(s2)
		s8 := s4.Mul(s4)
		tail := c11.Add(c13.Mul(s2)).Add(s4.Mul(c15.Add(c17.Mul(s2)))).Add(s8.Mul(c19))
		tail = c3.Add(c5.Mul(s2)).Add(s4.Mul(c7.Add(c9.Mul(s2)))).Add(s8.Mul(tail))
		small := s.Add(s).Add(s.Mul(s2).Mul(tail).Add(k.Mul(low)))
		store(dst, i, ifAbove(given, zero, k.Mul(high).Add(small), none))
	}
}
