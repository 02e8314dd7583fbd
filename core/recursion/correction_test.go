package recursion

import (
	"math"
	"math/rand/v2"
	"testing"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/mdp"
)

// riseCounter counts the pairs at which nature's problem is solved.
type riseCounter struct {
	ambiguity.Set
	solved int
}

func (c *riseCounter) Rises(dst []float64, pairs []int32) {
	c.solved += len(pairs)
	c.Set.Rises(dst, pairs)
}

func TestCorrectionsSpareNatureMostOfItsSweeps(t *testing.T) {
	const states, actions, discount = 200, 3, 0.9
	random := rand.New(rand.NewPCG(4, 4))
	rows, cost := mdp.Rows{Columns: states}, make([]float64, states*actions)
	for pair := range cost {
		for range 4 {
			rows.Add(random.IntN(states), 0.25)
		}
		rows.EndRow()
		cost[pair] = random.Float64()
	}
	m, err := mdp.New(mdp.Spec{States: states, Actions: actions, Discount: discount, Stages: []mdp.StageSpec{{
		Costs: &mdp.Costs{Pairs: cost}, Transitions: &mdp.Transitions{Rows: rows},
	}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	metric, _ := ambiguity.NewMetric(ambiguity.TV, mdp.Ground{}, states, nil)
	ball, _ := ambiguity.NewBall(m.Stage(0), metric, []float64{0.02}, nil, nil, nil)
	s, set := NewSchedule(m, mdp.Options{}), &riseCounter{Set: ball}
	nature := &Nature{Set: func() ambiguity.Set { return set }, ChargesSteps: func() bool { return false }}
	lower := s.Dynamics(m.Stages, 0).WithCost(Cost{Step: s.Costs(m.Stages), Terminal: m.Terminal}).Against(nature).Minimize(nil)
	// Plain steps take over twenty.
	if sweeps := set.solved / states; sweeps > 10 {
		t.Errorf("nature's problem was solved %d times in each state", sweeps)
	}
	entries := lower.Q().Table()(0, states)
	for state, value := range lower.Now {
		least := min(entries[actions*state], entries[actions*state+1], entries[actions*state+2])
		if value > least || math.Abs(value-least) > 1e-9 {
			t.Fatalf("state %d has the value %v, and a step from there gives %v", state, value, least)
		}
	}
}
