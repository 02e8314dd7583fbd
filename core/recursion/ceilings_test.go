package recursion

import (
	"math"
	"math/rand/v2"
	"testing"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/mdp"
)

// countingSet counts the times that it is asked for its ceilings.
type countingSet struct {
	ambiguity.Set
	asked int
}

func (c *countingSet) Ceilings(dst []float64) {
	c.asked++
	c.Set.Ceilings(dst)
}

func TestCarriedCeilingsStayAboveEveryRise(t *testing.T) {
	const states, actions, steps = 30, 4, 20
	random := rand.New(rand.NewPCG(3, 3))
	rows, low, high := mdp.Rows{Columns: states}, mdp.Rows{Columns: states}, mdp.Rows{Columns: states}
	for range states * actions {
		first := random.IntN(states - 4)
		for k, chance := range []float64{0.125, 0.5, 0.25, 0.125} {
			rows.Add(first+k, chance)
			low.Add(first+k, chance/2)
			high.Add(first+k, chance*1.5)
		}
		rows.EndRow()
		low.EndRow()
		high.EndRow()
	}
	m, err := mdp.New(mdp.Spec{States: states, Actions: actions, Discount: 0.9, Stages: []mdp.StageSpec{{
		Costs: &mdp.Costs{Pairs: make([]float64, states*actions)}, Transitions: &mdp.Transitions{Rows: rows},
	}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, side := range []Side{Above, Below} {
		intervals, err := ambiguity.NewIntervals(m.Stage(0), low, high, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		s, set := NewSchedule(m, mdp.Options{}), &countingSet{Set: intervals}
		nature := &Nature{Set: func() ambiguity.Set { return set }, ChargesSteps: func() bool { return false }}
		v := s.NewValues(m.Terminal)
		q := s.Dynamics(m.Stages, 0).WithCost(Cost{Step: s.Constant(0), Terminal: m.Terminal}).Against(nature).Q(v, side)
		for step := range steps {
			// The values settle, but for a constant that grows.
			for state := range v.Now {
				v.Now[state] += math.Pow(0.5, float64(step))*random.Float64() + math.Pow(2, float64(step))
			}
			q.forget()
			for pair, ceiling := range q.riseCeilings() {
				rise := q.Rise(pair)
				if ceiling < rise {
					t.Fatalf("step %d, pair %d: the rise is %v, and its ceiling %v", step, pair, rise, ceiling)
				}
				q.riseCeilings()[pair] = rise
			}
		}
		if set.asked < 2 || set.asked > steps/2 {
			t.Errorf("the set was asked for its ceilings %d times in %d steps", set.asked, steps)
		}
	}
}
