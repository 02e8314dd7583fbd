package sparse

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"mdpbounds/core/internal/vec"
)

func TestSweep(t *testing.T) {
	// State 0 absorbs. State 1 gets there half the time, or surely at a higher cost. State 2 may slip to 3.
	m, _ := New(Rows{Columns: 4, Values: []float64{
		1, 0, 0, 0, 1, 0, 0, 0,
		1, 0, 0, 0, 0.5, 0.5, 0, 0,
		0.25, 0.25, 0.25, 0.25, 0, 0, 1, 0,
		0, 0, 1, 0, 0, 0, 1, 0,
	}}, Options{}, nil)
	w := &Sweep{P: m, Cost: []float64{1, 2, 9, 1, 1, math.Inf(1), 3, 2}, Discount: 0.5, Policy: make([]int32, 4), Value: make([]float64, 4), Unreached: []float64{1, 1, 1, 1}, RunnerUp: []float64{1, 1, 1, 1}, Sure: 1}
	w.Update([]int32{3, 2, 1, 0})
	if !slices.Equal(w.Value, []float64{2, 2, 2, 3}) || !slices.Equal(w.Policy, []int32{0, 1, 0, 1}) || vec.MaxAbs(w.Unreached) != 0 || !slices.Equal(w.RunnerUp, []float64{1, math.Inf(-1), 1, math.Inf(-1)}) {
		t.Errorf("%+v, %v", w, w.Policy)
	}
	// A later pass uses each new value at once.
	w.Unreached, w.Value = nil, []float64{0, 8, 8, 8}
	w.Update([]int32{3, 2, 1, 0})
	if !slices.Equal(w.Value, []float64{1, 3.25, 3.53125, 3.765625}) {
		t.Errorf("%+v", w)
	}
	// A state that is sure of its action does not look at the others.
	w.Policy[0], w.RunnerUp[0] = 1, 3
	if w.Update([]int32{0}); w.Value[0] != 2.5 || w.Policy[0] != 1 {
		t.Errorf("%+v, %v", w, w.Policy)
	}
}

func TestAdvantagesSurviveCancellation(t *testing.T) {
	const n, discount = 40, 0.999999
	random := rand.New(rand.NewPCG(1, 1))
	values, v, cost, got := make([]float64, n*n), make([]float64, n), make([]float64, n), make([]float64, n)
	for k := range values {
		values[k], v[k%n] = random.Float64(), 1e6*random.Float64()
	}
	m, _ := New(Rows{Columns: n, Values: values}, Options{Normalize: true}, nil)
	for s := range cost {
		cost[s] = v[s] - discount*m.MulRow(s, v)
	}
	allowed := m.Advantages(got, cost, v, discount, make([]float64, n), nil)
	exact := func(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }
	for s := range got {
		columns, probabilities := m.Row(s)
		sum, mass := exact(0), exact(0)
		for k, p := range probabilities {
			sum.Add(sum, new(big.Rat).Mul(exact(p), exact(v[columns[k]])))
			mass.Add(mass, exact(p))
		}
		want, _ := sum.Quo(sum, mass).Mul(sum, exact(discount)).Add(sum, exact(cost[s])).Sub(sum, exact(v[s])).Float64()
		if allowed > 1e-20 || math.Abs(got[s]-want) > allowed+0x1p-52*math.Abs(want) {
			t.Errorf("row %d: %g, want %g within %g", s, got[s], want, allowed)
		}
	}
}
