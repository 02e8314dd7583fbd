package mdp

import (
	"slices"

	"mdpbounds/core/kernel"
)

// Precision says which fixed point Settle seeks, and how closely.
type Precision struct {
	Discount float64
	// Settle aims at an error of Tolerance·max(Unit, ‖value‖∞).
	Tolerance, Unit float64
}

// FixedPoint is the solution of a model with no horizon.
type FixedPoint struct {
	Value  []float64
	Policy []int32
	// Accuracy is a proved bound on the error of Value, rounding included.
	Accuracy float64
}

// Settle solves v = min over a of [c + D v], starting from start if it is not nil.
// With a discount below 1 it returns no error.
func Settle(stage *Stage, precision Precision, start []float64, pace *kernel.Pace) (FixedPoint, error) {
	if precision.Discount == 1 {
		return FixedPoint{}, Invalid("discount", "is 1 and there is no horizon. Give a horizon, or a discount below 1.")
	}
	v := make([]float64, stage.States())
	copy(v, start)
	optimizer := NewOptimizer(len(v), precision.Discount, precision.Unit, pace)
	tail := precision.Discount / (1 - precision.Discount)
	for {
		optimizer.Step(stage, v)
		kernel.Subtract(v, optimizer.Value, v)
		least, greatest := kernel.Range(v)
		size := kernel.MaxAbs(optimizer.Value)
		remainder, rounding := tail*(greatest-least)/2, 2*(1+tail)*stage.P.Rounding()*size
		if remainder <= max(rounding, precision.Tolerance*max(precision.Unit, size)) {
			for s, value := range optimizer.Value {
				v[s] = value + tail*(least+greatest)/2
			}
			return FixedPoint{Value: v, Policy: slices.Clone(optimizer.Policy), Accuracy: remainder + rounding}, nil
		}
		copy(v, optimizer.Value)
		pace.Spend(200 + 8*len(v))
	}
}
