package bounds

import (
	"mdpbounds/core/mdp"
)

// Table is a result over states or pairs, with a row for each stage kept.
type Table = mdp.Staged[float64]

// Sides is an upper and a lower Table.
type Sides struct {
	Upper, Lower Table
}

// Result is over the true states where they are known. Values are in the model's own sense, and
// gaps, bounds and errors in cost terms. A table that was not computed keeps no stage.
type Result struct {
	States int
	Policy mdp.Staged[int32]
	Value  Table
	Bounds []Bound
	// Least is the pointwise minimum of Bounds.
	Least   Table
	Summary Extent
	// Interval holds both V* and V^π̂. Its upper side is the costlier.
	Interval        Sides
	Alpha, IPMAlpha Sides
	Exact           *Exact
	ProvedOptimal   mdp.Staged[uint8]
	Details         Details
	// Errors are those used, whether given or measured.
	Errors      *Errors
	Assumptions []string
	Omitted     []Omission
}

// Bound is one bound on the gap.
type Bound struct {
	Name  Name
	Table Table
}

// Omission is a default bound that does not apply.
type Omission struct {
	Name   Name
	Reason string
}

// Exact is what solving the true model shows.
type Exact struct {
	Gap, OptimalValue, PolicyValue, ValueError Table
	OptimalPolicy                              mdp.Staged[int32]
	Summary                                    Extent
	LossByCell                                 []float64
}

// Details are the tables over pairs. They hold +Inf at a forbidden pair.
type Details struct {
	Mismatch, Q               Table
	Beta, IPMBeta             Sides
	AbsoluteBeta, OptimalBeta Table
	RuledOut                  mdp.Staged[uint8]
}

func (d *Details) keeps(t int) bool { return d.Q.Keeps(t) }

// Extent sums up stage 0 of a table.
type Extent struct {
	// Mean is under the starting law.
	Mean, Worst float64
	State       int
}

func extentOf(v, initial []float64) Extent {
	extent := Extent{Worst: v[0]}
	for s, x := range v {
		// An infinite bound in a state that is never started in does not count.
		if initial[s] > 0 {
			extent.Mean += initial[s] * x
		}
		if x > extent.Worst {
			extent.Worst, extent.State = x, s
		}
	}
	return extent
}
