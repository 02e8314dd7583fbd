package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSweep(t *testing.T) {
	// State 0 absorbs. State 1 gets there half the time, or surely at a higher cost. State 2 may slip to 3.
	m, _ := New(Rows{Columns: 4, Values: []float64{
		1, 0, 0, 0, 1, 0, 0, 0,
		1, 0, 0, 0, 0.5, 0.5, 0, 0,
		0.25, 0.25, 0.25, 0.25, 0, 0, 1, 0,
		0, 0, 1, 0, 0, 0, 1, 0,
	}}, Options{}, nil)
	w := &Sweep{
		Cost: []float64{1, 2, 9, 1, 1, math.Inf(1), 3, 2}, Discount: 0.5,
		Value: make([]float64, 4), Unreached: []float64{1, 1, 1, 1}, Policy: make([]int32, 4),
	}
	m.Sweep(w, []int32{3, 2, 1, 0})
	if !slices.Equal(w.Value, []float64{2, 2, 2, 3}) || !slices.Equal(w.Policy, []int32{0, 1, 0, 1}) || MaxAbs(w.Unreached) != 0 {
		t.Errorf("%+v", w)
	}
	// A later pass uses each new value at once.
	w.Unreached, w.Value = nil, []float64{0, 8, 8, 8}
	m.Sweep(w, []int32{3, 2, 1, 0})
	if !slices.Equal(w.Value, []float64{1, 3.25, 3.53125, 3.765625}) {
		t.Errorf("%+v", w)
	}
}

func TestFactorsAreExactOnALine(t *testing.T) {
	const n, discount = 11, 0.99
	rows, order, cost := Rows{Columns: n}, make([]int32, n), make([]float64, n)
	for s := range n {
		rows.Add(max(s-1, 0), 1)
		rows.Add(min(s+1, n-1), float64(1+s%3))
		rows.EndRow()
		order[s], cost[s] = int32(s), float64(s*s)
	}
	m, _ := New(rows, Options{Normalize: true}, nil)
	f, v, image := NewFactors(n, nil), slices.Clone(cost), make([]float64, n)
	f.Eliminate(m, discount, order, 2*n)
	f.Enter(v)
	f.Apply(image, v)
	if Subtract(image, image, v); MaxAbs(image) > 1e-10 {
		t.Errorf("Apply is not the identity: %v", image)
	}
	f.Leave(v)
	for s, value := range v {
		if want := cost[s] + discount*m.Mean(s, v); math.Abs(value-want) > 1e-10 {
			t.Errorf("state %d: %v, want %v", s, value, want)
		}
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
		cost[s] = v[s] - discount*m.Mean(s, v)
	}
	allowed := m.Advantages(got, cost, v, discount, nil)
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
