package compress

import (
	"math"
	"slices"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// ModelRules is a rule for a finite model, with what it loses at stage 0. Values are in the model's own sense.
type ModelRules struct {
	Rules
	// Loss holds the mean under the initial law. Worst bounds the loss at every state, and is reached at State.
	Loss  interval.Interval
	Worst float64
	State int
	// PolicyValue and OptimalValue hold the means under the initial law.
	PolicyValue, OptimalValue interval.Interval
	// Rounding is the error of the two solutions, which the bounds include.
	Rounding float64
}

// finest is the tolerance of the solutions behind a proof, so that a rule with no loss is seen to have almost none.
const finest = 1e-12

// Model compresses a finite model's optimal policy into boxes over the positions of ground.
func Model(m *mdp.Model, ground mdp.Ground, initial []float64, goal Goal, progress *mdp.Progress) (*ModelRules, error) {
	if err := mdp.CheckLaw("options.initial", initial, m.States); err != nil {
		return nil, err
	}
	positions, d := ground.Points(m.States)
	if positions == nil {
		return nil, mdp.Invalid("model.distances", "do not place the states, and a rule is boxes over their places. Give positions.")
	}
	if err := mdp.CheckLength("model.positions", len(positions), d*m.States); err != nil {
		return nil, err
	}
	var optimal *dp.Solution
	var err error
	if progress.Part(0, 0.2, func() { optimal, err = dp.Solve(m, mdp.Options{Tolerance: finest, Progress: progress}) }); err != nil {
		return nil, err
	}
	p := &problem{actions: m.Actions, progress: progress, optimum: mean(initial, optimal)}
	if !p.optimum.Bounded(math.MaxFloat64) {
		return nil, mdp.Invalid("model", "has no optimal value from the start that is finite and proved, so no loss can be measured. Give it a discount or a horizon.")
	}
	levels := p.rank(positions, d)
	p.regretsOf(m, optimal)
	p.visits = func(policy [][]int32, _ int) [][]float64 { return visits(m, policy, initial, progress) }
	r := &ModelRules{OptimalValue: p.optimum}
	p.prove = func(boxes []box) (proof, error) {
		r.Rules = tabulate(p, boxes, func(k int, low, high int32) interval.Interval {
			return interval.Interval{Low: levels[k][low], High: levels[k][high-1]}
		})
		followed, err := dp.Evaluate(m, mdp.Policy{Actions: r.Policy}, mdp.Options{Tolerance: finest, FirstOnly: true, Progress: progress})
		if err == nil {
			r.compare(m, initial, followed, optimal)
		}
		return proof{r.Loss, p.optimum}, err
	}
	progress.Part(0.2, 1, func() { _, err = p.compress(goal) })
	return r, err
}

// rank puts the points on a lattice, and returns the distinct positions on each axis.
func (p *problem) rank(positions []float64, d int) [][]float64 {
	levels, order := make([][]float64, d), vec.Counting(len(positions)/d)
	p.ranks = make([]int32, len(positions))
	for k := range levels {
		position := func(s int32) float64 { return positions[int(s)*d+k] }
		vec.SortBy(order, position, p.progress)
		for i, s := range order {
			if i == 0 || position(s) > position(order[i-1]) {
				levels[k] = append(levels[k], position(s))
			}
			p.ranks[int(s)*d+k] = int32(len(levels[k]) - 1)
		}
		p.sizes = append(p.sizes, len(levels[k]))
	}
	return levels
}

// regretsOf finds each regret from the optimal values when it is asked for, since most are never visited.
func (p *problem) regretsOf(m *mdp.Model, optimal *dp.Solution) {
	// With no discount, an action that ties with the best may go round for ever and gain nothing.
	leastRegret := 0.0
	if m.Horizon == 0 && m.Discount == 1 {
		leastRegret = p.optimum.Magnitude() / endless
	}
	var values [][]float64
	for t := range m.Periods() {
		values, p.optimal = append(values, m.InSense(slices.Clone(optimal.Value.Row(t)))), append(p.optimal, optimal.Policy.Row(t))
	}
	if m.Horizon > 0 {
		values = append(values, m.Terminal)
	}
	p.allows = func(t, s, a int) bool { return m.Stage(t).Allows(s*m.Actions + a) }
	p.regret = func(t, s, a int) float64 {
		if a == int(p.optimal[t][s]) || m.HasEnded(s) || math.IsInf(values[t][s], 0) {
			return 0
		}
		stage, pair := m.Stage(t), s*m.Actions+a
		p.progress.Spend(20 + stage.P.Longest())
		q := stage.Cost[pair] + m.Discount*stage.P.MulRow(pair, mdp.AtStage(values, t+1))
		if !(q <= mdp.LargestInput) {
			// It risks a dead end.
			return p.optimum.Magnitude() + m.Unit()
		}
		return max(leastRegret, q-values[t][s])
	}
}

// endless stands for the visits to a state that is never left.
const endless = 1e7

// visits returns the discounted chance of each state at each stage or, with no horizon, the sum over the stages.
func visits(m *mdp.Model, policy [][]int32, initial []float64, progress *mdp.Progress) (d [][]float64) {
	if m.Horizon == 0 {
		m = new(*m)
		m.Discount = min(m.Discount, 1-1/endless)
	}
	dp.Forward(m, mdp.Policy{Actions: policy}, initial, progress, func(_ int, visits []float64) { d = append(d, slices.Clone(visits)) })
	return d
}

// mean encloses the mean of a solution's exact values at stage 0.
func mean(initial []float64, solution *dp.Solution) interval.Interval {
	values := solution.Value.Row(0)
	return meanOf(initial, func(s int) interval.Interval { return interval.Around(values[s], solution.Accuracy) })
}

// meanOf rescales the law, which sums to 1 only within rounding.
func meanOf(initial []float64, at func(s int) interval.Interval) interval.Interval {
	var sum, mass interval.Interval
	for s, chance := range initial {
		if chance == 0 {
			continue
		}
		values := at(s)
		if !values.Bounded(math.MaxFloat64) {
			return interval.Everything()
		}
		sum, mass = sum.Add(values.Scale(chance)), mass.Add(interval.Point(chance))
	}
	return sum.Div(mass)
}

// compare encloses the loss between two solutions.
func (r *ModelRules) compare(m *mdp.Model, initial []float64, followed, optimal *dp.Solution) {
	r.Rounding = interval.Up(followed.Accuracy + optimal.Accuracy)
	policyValue, optimalValue := followed.Value.Row(0), optimal.Value.Row(0)
	loss := func(s int) interval.Interval {
		switch {
		case math.IsInf(optimalValue[s], 0) && policyValue[s] == optimalValue[s]:
			return interval.Point(0)
		case math.IsInf(optimalValue[s], 0) || math.IsInf(policyValue[s], 0) || math.IsInf(r.Rounding, 1):
			return interval.Interval{High: math.Inf(1)}
		}
		gap := interval.Around(policyValue[s], r.Rounding).Sub(interval.Point(optimalValue[s]))
		if m.Reward {
			gap = gap.Neg()
		}
		return interval.Interval{Low: max(0, gap.Low), High: gap.High}
	}
	r.Loss, r.PolicyValue, r.Worst = meanOf(initial, loss), mean(initial, followed), -1
	for s := range m.States {
		if high := loss(s).High; high > r.Worst {
			r.Worst, r.State = high, s
		}
	}
}
