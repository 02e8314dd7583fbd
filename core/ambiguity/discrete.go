package ambiguity

import (
	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
)

// discrete has any two states the same distance apart: 1 for total variation, and 2 for L1.
type discrete struct{ apart float64 }

func (d *discrete) gauge(v []float64) float64 {
	least, greatest := vec.Range(v)
	return (greatest - least) / d.apart
}

func (d *discrete) distance(_, _ Row, excess *signed) float64 {
	return min(1, floats.Norm(excess.masses, 1)/2) * d.apart
}
