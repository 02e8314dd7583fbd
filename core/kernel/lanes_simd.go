//go:build goexperiment.simd && wasm

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// SIMD says whether this build runs on vector instructions.
const SIMD = true

// lanes is two numbers in one register. lanes_plain.go holds its twin, so each
// loop is written once and gives the same bits either way.
type lanes = archsimd.Float64x2

// load reads entries i and i+1.
func load(p unsafe.Pointer, i int64) lanes {
	return archsimd.LoadFloat64x2Array((*[2]float64)(unsafe.Add(p, i*8)))
}

func store(p unsafe.Pointer, i int64, x lanes) { x.StoreArray((*[2]float64)(unsafe.Add(p, i*8))) }

func splat(x float64) lanes { return archsimd.BroadcastFloat64x2(x) }

func join(x, y float64) lanes { return splat(x).SetElem(1, y) }

func low(x lanes) float64 { return x.GetElem(0) }

func high(x lanes) float64 { return x.GetElem(1) }

// lesser is x where x < y, and otherwise y, so a NaN in x is passed over.
func lesser(x, y lanes) lanes { return x.IfElse(x.Less(y), y) }

// greater is x where x > y, and otherwise y, so a NaN in x is passed over.
func greater(x, y lanes) lanes { return x.IfElse(x.Greater(y), y) }
