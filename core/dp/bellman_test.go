package dp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Skipping states must change no bit of a value and no tie-break, at any scale, with ties and forbidden actions.
func TestSkippingChangesNothing(t *testing.T) {
	skipped, local := 0, 0
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 2))
		states, actions, scale := 2+random.IntN(90), 1+random.IntN(12), []float64{1e-12, 1, 1e12}[seed%3]
		next := func(int) int { return random.IntN(states) }
		if seed%10 < 2 {
			// Moves are near, or back to the start, so that the floors follow their neighbours.
			states += 1024
			next = func(s int) int { return (s + 7*random.IntN(4)) % states * min(1, random.IntN(50)) }
		}
		rows, cost := mdp.Rows{Columns: states}, make([]float64, states*actions)
		for pair := range cost {
			cost[pair] = scale * []float64{random.Float64(), float64(random.IntN(3))}[seed%2]
			if pair%actions > 0 && random.IntN(8) == 0 {
				cost[pair] = math.Inf(1)
			}
			for range 1 + random.IntN(14) {
				rows.Add(next(pair/actions), 1)
			}
			rows.EndRow()
		}
		p, _ := sparse.New(rows, mdp.RowOptions{Normalize: true}, nil)
		stage, discount, unit := mdp.NewStage(cost, p), []float64{0.5, 0.95, 1}[random.IntN(3)], min(1, scale)
		bellman, dynamics := NewBellman(states, discount, unit, nil), NewDynamics(discount, nil)
		v, q := make([]float64, states), make([]float64, len(cost))
		for step := range 60 {
			dynamics.Q(q, stage, v)
			bellman.Step(stage, v)
			skipped += states - len(bellman.active)
			for s := range v {
				row := q[s*actions : (s+1)*actions]
				v[s] = slices.Min(row)
				first := slices.IndexFunc(row, func(x float64) bool { return x <= v[s]+TieTolerance(v[s], unit) })
				if bellman.Value[s] != v[s] || int(bellman.Policy[s]) != first {
					t.Fatalf("seed %d, step %d, state %d: %v by action %d, not %v by %d", seed, step, s, bellman.Value[s], bellman.Policy[s], v[s], first)
				}
			}
		}
		if bellman.runnersUp.neighbours != nil {
			local++
		}
	}
	if skipped < 100_000 || local < 10 {
		t.Errorf("only %d states were skipped, and %d models used their neighbours", skipped, local)
	}
}

func TestFollowerHasTheBitsOfAFullProduct(t *testing.T) {
	const states, actions = 200, 5
	random := rand.New(rand.NewPCG(7, 7))
	rows, cost := mdp.Rows{Columns: states}, make([]float64, states*actions)
	for pair := range cost {
		cost[pair] = random.Float64()
		for range 1 + random.IntN(20) {
			rows.Add(random.IntN(states), random.Float64())
		}
		rows.EndRow()
	}
	p, _ := sparse.New(rows, mdp.RowOptions{Normalize: true}, nil)
	stage, follower, dynamics := mdp.NewStage(cost, p), NewPolicyOperator(states, 0.9, nil), NewDynamics(0.9, nil)
	v, q, policy := make([]float64, states), make([]float64, len(cost)), make([]int32, states)
	for step := range 300 {
		for range []int{0, 1, 10, 10, 10, 80}[random.IntN(6)] {
			policy[random.IntN(states)] = random.Int32N(actions)
		}
		dynamics.Q(q, stage, v)
		follower.Apply(stage, v, policy)
		vec.Add(v, follower.Cost, follower.Future)
		for s, a := range policy {
			if v[s] != q[s*actions+int(a)] {
				t.Fatalf("step %d, state %d: %v, not %v", step, s, v[s], q[s*actions+int(a)])
			}
		}
	}
}

// A reused product must stay within the accuracy claimed, also where values differ vastly in size.
func TestReusedProductsStayAccurate(t *testing.T) {
	const states, actions, half = 240, 2, 120
	for _, scale := range []float64{1, 1e12} {
		random := rand.New(rand.NewPCG(9, 9))
		rows, cost := mdp.Rows{Columns: states}, make([]float64, states*actions)
		for pair := range cost {
			// Two closed classes, the second dearer by scale.
			class := pair / actions / half
			cost[pair] = random.Float64() * math.Pow(scale, float64(class))
			for next := range half {
				rows.Add(class*half+next, random.Float64())
			}
			rows.EndRow()
		}
		p, _ := sparse.New(rows, mdp.RowOptions{Normalize: true}, nil)
		stage := mdp.NewStage(cost, p)
		reusing, plain := NewBellman(states, 0.7, 1, nil), NewBellman(states, 0.7, 1, nil)
		reusing.EveryRow = true
		reusing.ReuseProducts()
		reuses := 0
		for step := range 200 {
			reusing.Step(stage, reusing.Value)
			plain.Step(stage, plain.Value)
			reuses += min(1, reusing.dynamics.cache.reuses)
			for s, want := range plain.Value {
				if got := reusing.Value[s]; math.Abs(got-want) > 5e-14*want || reusing.Policy[s] != plain.Policy[s] {
					t.Fatalf("scale %v, step %d, state %d: %v, not %v", scale, step, s, got, want)
				}
			}
		}
		if scale == 1 && reuses < 50 {
			t.Errorf("only %d products were reused", reuses)
		}
	}
}
