package mdp

import "cmp"

// Ground is the ground metric of the states, as given: points, a matrix, or
// neither, which stands for the positions 0, 1, 2, … on a line.
type Ground struct {
	// Positions holds Dimension coordinates for each state.
	Positions []float64
	Dimension int
	// Distances is a symmetric states × states table.
	Distances []float64
}

// Points returns the coordinates of the states, filling in the default. With
// Distances there are none.
func (g Ground) Points(states int) (positions []float64, dimension int) {
	if g.Positions != nil || g.Distances != nil {
		return g.Positions, g.Dimension
	}
	positions = make([]float64, states)
	for s := range positions {
		positions[s] = float64(s)
	}
	return positions, 1
}

func (g *Ground) check(states int) error {
	switch {
	case g.Positions != nil && g.Distances != nil:
		return Invalid("distances", "is given beside positions. Give one of them.")
	case g.Positions != nil:
		g.Dimension = max(1, g.Dimension)
		return cmp.Or(CheckLength("positions", len(g.Positions), states*g.Dimension), CheckPoints("positions", g.Positions, g.Dimension))
	case g.Distances != nil:
		return checkDistances(g.Distances, states)
	}
	return nil
}

// CheckPoints is CheckFinite for the coordinates of points. Those on a line are a plain list.
func CheckPoints(path string, coordinates []float64, dimension int) error {
	if dimension > 1 {
		return CheckFinite(path, coordinates, dimension)
	}
	return CheckFinite(path, coordinates)
}

// asymmetry is the share by which rounding may make d(j,k) and d(k,j) differ.
const asymmetry = 1e-9

func checkDistances(distances []float64, states int) error {
	if err := cmp.Or(CheckLength("distances", len(distances), states*states), CheckFinite("distances", distances, states)); err != nil {
		return err
	}
	for j := range states {
		if d := distances[j*states+j]; d != 0 {
			return Invalid(At("distances", j, j), "is %v. A state's distance from itself must be 0.", d)
		}
		for k := range j {
			there, back := distances[j*states+k], distances[k*states+j]
			least := min(there, back)
			if least < 0 || max(there, back) > least*(1+asymmetry) {
				return Invalid(At("distances", j, k), "is %v, and distances[%d][%d] is %v. They must be equal, and not negative.", there, k, j, back)
			}
			distances[j*states+k], distances[k*states+j] = least, least
		}
	}
	return nil
}
