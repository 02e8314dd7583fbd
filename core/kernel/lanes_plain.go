//go:build !(goexperiment.simd && wasm)

package kernel

import (
	"math"
	"unsafe"
)

// SIMD says whether this build runs on vector instructions.
const SIMD = false

// lanes is the plain twin of the type in lanes_simd.go.
type lanes struct{ low, high float64 }

func (x lanes) Add(y lanes) lanes { return lanes{x.low + y.low, x.high + y.high} }

func (x lanes) Sub(y lanes) lanes { return lanes{x.low - y.low, x.high - y.high} }

// Mul converts so that it is never fused with an addition, which wasm cannot do.
func (x lanes) Mul(y lanes) lanes { return lanes{float64(x.low * y.low), float64(x.high * y.high)} }

func (x lanes) Abs() lanes { return lanes{math.Abs(x.low), math.Abs(x.high)} }

func load(p unsafe.Pointer, i int64) lanes { return lanes{number(p, i), number(p, i+1)} }

func store(p unsafe.Pointer, i int64, x lanes) {
	setNumber(p, i, x.low)
	setNumber(p, i+1, x.high)
}

func splat(x float64) lanes { return lanes{x, x} }

func join(x, y float64) lanes { return lanes{x, y} }

func low(x lanes) float64 { return x.low }

func high(x lanes) float64 { return x.high }

func lesser(x, y lanes) lanes {
	if x.low < y.low {
		y.low = x.low
	}
	if x.high < y.high {
		y.high = x.high
	}
	return y
}

func greater(x, y lanes) lanes {
	if x.low > y.low {
		y.low = x.low
	}
	if x.high > y.high {
		y.high = x.high
	}
	return y
}
