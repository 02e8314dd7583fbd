package ipm

import (
	"math"
	"slices"

	"mdpbounds/core/kernel"
)

// discrete has any two states the same distance apart: 1 for total variation, and 2 for L1.
type discrete struct{ apart float64 }

func (d *discrete) gauge(v []float64) float64 {
	least, greatest := kernel.Range(v)
	return (greatest - least) / d.apart
}

func (d *discrete) distance(_, _ Row, excess *signed) float64 {
	sum := 0.0
	for _, mass := range excess.masses {
		sum += math.Abs(mass)
	}
	return min(1, sum/2) * d.apart
}

func (d *discrete) newHulls() hulls { return &discreteHulls{apart: d.apart} }

// discreteHulls have one move each, to the highest state.
type discreteHulls struct {
	apart float64
	top   int32
}

func (h *discreteHulls) start(v, rates []float64, first []move) {
	_, highest := kernel.Range(v)
	h.top = int32(slices.Index(v, highest))
	kernel.Shift(rates, v, -highest)
	kernel.Abs(rates, rates)
	kernel.Scale(rates, 1/h.apart, rates)
	apart, top, end := h.apart, h.top, int32(len(v))
	first = first[:len(rates)]
	for s, rate := range rates {
		only := &first[s]
		only.rate, only.length, only.to, only.next = rate, apart, top, end
	}
}

func (h *discreteHulls) after(_, _ int32) move { return move{} }
