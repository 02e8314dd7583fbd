package bridge

import (
	"slices"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// grid is a set of points, as a product of axes. Points that form no product
// are a single axis with several coordinates.
type grid struct {
	// axes[a][c] lists coordinate c of each point of axis a. The last axis varies fastest.
	axes [][][]float64
	// place is where each state lies in the product, or nil if the states are already in that order.
	place []int32
}

func newGrid(positions []float64, dimension int, progress *mdp.Progress) grid {
	states := len(positions) / dimension
	g, scattered, size := grid{place: make([]int32, states)}, coordinates(positions, dimension), 1
	for _, coordinate := range scattered {
		// Only differences matter, and they keep more digits near 0.
		least, _ := vec.Range(coordinate)
		vec.Shift(coordinate, coordinate, -least)
		order, rank, axis := vec.Counting(states), make([]int32, states), []float64(nil)
		vec.SortBy(order, func(x int32) float64 { return coordinate[x] }, progress)
		for _, x := range order {
			if len(axis) == 0 || dimension == 1 || coordinate[x] > axis[len(axis)-1] {
				axis = append(axis, coordinate[x])
			}
			rank[x] = int32(len(axis) - 1)
		}
		if size = min(size*len(axis), states+1); size <= states {
			for x := range rank {
				g.place[x] = g.place[x]*int32(len(axis)) + rank[x]
			}
		}
		if len(axis) > 1 || states == 1 {
			g.axes = append(g.axes, [][]float64{axis})
		}
	}
	taken, inOrder, isProduct := make([]bool, states), true, size == states
	for x := 0; x < states && isProduct; x++ {
		at := g.place[x]
		isProduct, inOrder, taken[at] = !taken[at], inOrder && int(at) == x, true
	}
	if !isProduct {
		return grid{axes: [][][]float64{scattered}}
	}
	if inOrder {
		g.place = nil
	}
	return g
}

// coordinates returns a list for each coordinate of the points.
func coordinates(points []float64, dimension int) [][]float64 {
	return slices.Collect(slices.Chunk(transposed(points, dimension, nil), len(points)/dimension))
}
