package system

import (
	"math"
	"slices"
	"sort"

	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// Cells is a partition of the box, as the edges on each coordinate, the box's ends among them.
// A cell holds its lower edge. Cells are numbered with the last coordinate running fastest.
type Cells [][]float64

// Cutting is how a user cuts one coordinate: into Count even cells or, if that is 0, at Cuts.
type Cutting struct {
	Count int
	Cuts  []float64
}

// Cut returns the cells that a Cutting for each coordinate describes.
func (s *System) Cut(path string, cuttings []Cutting) (Cells, error) {
	if err := mdp.CheckLength(path, len(cuttings), len(s.State)); err != nil {
		return nil, err
	}
	cells := make(Cells, len(s.State))
	for k, x := range s.State {
		if count := cuttings[k].Count; count > 0 {
			cells[k] = append(divide(nil, x.Side, count), x.Side.High)
			continue
		}
		edges := []float64{x.Side.Low}
		for i, cut := range cuttings[k].Cuts {
			switch place := mdp.At(path+"."+x.Name, i); {
			case !x.Side.Holds(cut):
				return nil, mdp.Invalid(place, "is %v, outside the box. Give a cut from %v to %v.", cut, x.Side.Low, x.Side.High)
			case i > 0 && cut <= cuttings[k].Cuts[i-1]:
				return nil, mdp.Invalid(place, "is %v, which is not above the cut before it. List each cut once, from the lowest up.", cut)
			case isSliver(cut-edges[len(edges)-1], x.Side) || isSliver(x.Side.High-cut, x.Side):
				// The sum 0.1 + 0.2 beside the box's end 0.3, say. To drop it would renumber the cells.
				return nil, mdp.Invalid(place, "is %v, within rounding of another cut or of the box's end. Leave it out.", cut)
			}
			edges = append(edges, cut)
		}
		cells[k] = slices.Compact(append(edges, x.Side.High))
	}
	return cells, nil
}

func isSliver(length float64, side interval.Interval) bool {
	return length > 0 && length < 1e-13*width(side)
}

// divide appends the lower edges of count even parts of a side.
func divide(edges []float64, side interval.Interval, count int) []float64 {
	width := side.High - side.Low
	// An edge that should be 0.3 is made the same number as the 0.3 of a formula or of a starting state.
	scale := math.Pow(10, min(22, 13-math.Ceil(math.Log10(side.Magnitude()))))
	edges = append(edges, side.Low)
	for i := 1; i < count; i++ {
		edge := side.Low + float64(width*float64(i))/float64(count)
		if decimal := math.Round(edge*scale)/scale + 0; math.Abs(decimal-edge) <= 0x1p-50*side.Magnitude() {
			edge = decimal
		}
		if edge > edges[len(edges)-1] && edge < side.High {
			edges = append(edges, edge)
		}
	}
	return edges
}

// refine splits each cell evenly, until none is wider on coordinate k than the box over counts[k].
func (c Cells) refine(counts []int) Cells {
	fine := make(Cells, len(c))
	for k, edges := range c {
		last := len(edges) - 1
		for i := range last {
			share := (edges[i+1] - edges[i]) / (edges[last] - edges[0])
			parts := math.Ceil(share*float64(counts[k]) - 1e-6)
			fine[k] = divide(fine[k], interval.Interval{Low: edges[i], High: edges[i+1]}, int(parts))
		}
		fine[k] = append(fine[k], edges[last])
	}
	return fine
}

// Count returns how many cells there are.
func (c Cells) Count() int {
	count := 1
	for _, edges := range c {
		count *= len(edges) - 1
	}
	return count
}

// Counts returns the number of cells on each coordinate.
func (c Cells) Counts() []int {
	counts := make([]int, len(c))
	for k, edges := range c {
		counts[k] = len(edges) - 1
	}
	return counts
}

// place returns which cell on a line holds x, or is nearest to it.
func place(edges []float64, x float64) int {
	return sort.Search(len(edges)-2, func(i int) bool { return edges[i+1] > x })
}

// Locate returns the cell that holds a state.
func (c Cells) Locate(x []float64) (cell int) {
	for k, edges := range c {
		cell = cell*(len(edges)-1) + place(edges, x[k])
	}
	return cell
}

// Centre returns the middle of a cell.
func (c Cells) Centre(cell int) []float64 {
	x := make([]float64, len(c))
	for k := len(c) - 1; k >= 0; k-- {
		count := len(c[k]) - 1
		x[k], cell = (c[k][cell%count]+c[k][cell%count+1])/2, cell/count
	}
	return x
}

// Whole returns the partition with one cell.
func (s *System) Whole() Cells {
	cells := make(Cells, len(s.State))
	for k, x := range s.State {
		cells[k] = []float64{x.Side.Low, x.Side.High}
	}
	return cells
}

// Policy is an action for each cell, with an entry for each stage or one for all.
type Policy struct {
	Cells   Cells
	Actions [][]int32
}

// CheckPolicy refuses a policy that does not fit the system.
func (s *System) CheckPolicy(path string, policy Policy) error {
	if stages := len(policy.Actions); stages != 1 && stages != s.Periods() {
		return mdp.Invalid(path, "has %d stages. Give one, or one for each stage.", stages)
	}
	for t, actions := range policy.Actions {
		if err := mdp.CheckLength(path, len(actions), policy.Cells.Count()); err != nil {
			return err
		}
		if cell := slices.IndexFunc(actions, func(a int32) bool { return a < 0 || int(a) >= s.Actions() }); cell >= 0 {
			return mdp.Invalid(path, "has %d for cell %d at stage %d. Give the action's place in the list of actions, from 0 to %d, and not its value.",
				actions[cell], cell, t, s.Actions()-1)
		}
	}
	return nil
}
