package bounds

import (
	"math"

	"mdpbounds/core/ipm"
	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// nature solves the robust bound's inner problem: the extremes of γ p·v over each pair's ball.
type nature struct {
	*uncertainty
	ball     *ipm.Ball
	dynamics *mdp.Dynamics
	negated  []float64
	// Where many pairs share a row, each row remembers its last radius and gain.
	radii, gains []float64
}

// longRow is the length from which even a few pairs that share a row repay remembering it.
const longRow = 64

func newNature(u *uncertainty) *nature {
	m := u.Approximate
	return &nature{uncertainty: u, ball: u.metric.NewBall(), dynamics: mdp.NewDynamics(m.Discount, u.pace), negated: make([]float64, m.States)}
}

// favour makes gain about raising the mean of v.
func (n *nature) favour(v []float64) {
	n.ball.Set(v)
	n.radii = n.radii[:0]
	if distinct := n.stage.P.Distinct(); 2*distinct <= len(n.delta) || (distinct < len(n.delta) && n.stage.P.Longest() > longRow) {
		n.radii, n.gains = mdp.Resize(n.radii, distinct), mdp.Resize(n.gains, distinct)
		kernel.Fill(n.radii, math.NaN())
	}
}

// gain returns γ (max over the pair's ball of p·v − P̂·v), for the v last favoured.
func (n *nature) gain(pair int) float64 {
	delta, r := n.delta[pair], n.stage.P.RowOf[pair]
	if delta == 0 {
		return 0
	}
	if len(n.radii) > 0 && n.radii[r] == delta {
		return n.gains[r]
	}
	columns, probabilities := n.stage.P.DistinctRow(int(r))
	gain := n.Approximate.Discount * n.ball.Rise(ipm.Row{Columns: columns, Probabilities: probabilities}, delta)
	n.pace.Spend(20 + 4*len(columns))
	if len(n.radii) > 0 {
		n.radii[r], n.gains[r] = delta, gain
	}
	return gain
}

// worstAlongPolicy sets v(ŝ) to γ max over B(ŝ,π̂) of p·v.
func (n *nature) worstAlongPolicy(v []float64) {
	n.favour(v)
	future := n.dynamics.Along(n.stage.P, v, n.plan.policy)
	for cell := range v {
		pair := n.taken(cell)
		v[cell] = future.At(pair) + n.gain(pair)
	}
}

// prepareBest sets nominal to cost + D̂ v, so that nominal − gain is the least
// over a pair's ball. It returns the most that gain can be for each unit of δ.
func (n *nature) prepareBest(nominal, cost, v []float64) (steepest float64) {
	kernel.Scale(n.negated, -1, v)
	n.favour(n.negated)
	n.dynamics.Apply(n.stage.P, v).AddTo(nominal, cost, 0)
	return math.Min(n.Approximate.Discount*n.ball.Steepest(), diverged)
}

// addChoice writes the law that attains the pair's gain as the next row.
func (n *nature) addChoice(pair int, rows *kernel.Rows) {
	columns, probabilities := n.stage.P.Row(pair)
	n.ball.Worst(ipm.Row{Columns: columns, Probabilities: probabilities}, n.delta[pair], rows)
	n.pace.Spend(100 + 10*len(columns))
}
