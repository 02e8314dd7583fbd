//go:build !(goexperiment.simd && wasm)

package kernel

import "math"

// These are the plain twins of the functions in bits_simd.go.

func (x lanes) bits() (low, high uint64) { return math.Float64bits(x.low), math.Float64bits(x.high) }

func fromBits(low, high uint64) lanes {
	return lanes{math.Float64frombits(low), math.Float64frombits(high)}
}

func shiftUp(x lanes) lanes {
	low, high := x.bits()
	return fromBits(low<<52, high<<52)
}

func shiftDown(x lanes) lanes {
	low, high := x.bits()
	return fromBits(low>>52, high>>52)
}

func addBits(x, y lanes) lanes {
	a, b := x.bits()
	c, d := y.bits()
	return fromBits(a+c, b+d)
}

func subtractBits(x, y lanes) lanes {
	a, b := x.bits()
	c, d := y.bits()
	return fromBits(a-c, b-d)
}

func quotient(x, y lanes) lanes { return lanes{x.low / y.low, x.high / y.high} }

func ifAbove(x, bar, yes, no lanes) lanes {
	if x.low > bar.low {
		no.low = yes.low
	}
	if x.high > bar.high {
		no.high = yes.high
	}
	return no
}

func orBits(x, y lanes) lanes {
	or := func(x, y float64) float64 { return math.Float64frombits(math.Float64bits(x) | math.Float64bits(y)) }
	return lanes{or(x.low, y.low), or(x.high, y.high)}
}

func clearBits(x, y lanes) lanes {
	andNot := func(x, y float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ math.Float64bits(y)) }
	return lanes{andNot(x.low, y.low), andNot(x.high, y.high)}
}
