package sparse

import (
	"math"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/progress"
	"mdpbounds/core/internal/vec"
)

// Neighbours says where each block of states can lead in one step, by any action. In queues,
// stocks and grids that is a few other blocks, so a change elsewhere cannot touch its means.
type Neighbours struct {
	// Block b leads to the blocks that end at ends[b].
	blocks, ends []int32
	least        []float64
}

const (
	neighbourBlock = 16
	// Past this many neighbours for each block, or below fewestBlocks, they narrow too little to pay.
	mostNeighbours, fewestBlocks = 24, 64
)

// Neighbours returns nil where states lead far and wide. m has the same number of rows for each column.
func (m *Matrix) Neighbours(progress *progress.Progress) *Neighbours {
	count, rows := (m.Columns+neighbourBlock-1)/neighbourBlock, len(m.RowOf)
	if count < fewestBlocks || !m.WorthSpellingOut(rows*m.Longest(), rows) {
		return nil
	}
	n := &Neighbours{ends: make([]int32, count), least: make([]float64, count)}
	// latest is the last block found to lead to each, counted from 1.
	latest, size := make([]int32, count), rows/m.Columns*neighbourBlock
	for block := range count {
		for row := block * size; row < min(rows, (block+1)*size); row++ {
			_, columns, length := RowAt(m, int64(row))
			// Most rows lie within three blocks that have been found.
			first, last := Index(columns, 0)/neighbourBlock, Index(columns, length-1)/neighbourBlock
			if found := int32(block + 1); last-first <= 2 && latest[first] == found && latest[(first+last)>>1] == found && latest[last] == found {
				continue
			}
			for k := range length {
				if next := Index(columns, k) / neighbourBlock; latest[next] != int32(block+1) {
					latest[next], n.blocks = int32(block+1), append(n.blocks, int32(next))
				}
			}
		}
		if n.ends[block] = int32(len(n.blocks)); len(n.blocks) > mostNeighbours*(block+4) {
			return nil
		}
		progress.Spend(2 * size * m.Longest())
	}
	return n
}

// AddLeast adds to each dst[s] factor·x − slack, where x is at most the change in every state that s can lead to.
func (n *Neighbours) AddLeast(dst, change []float64, factor, slack float64) {
	whole := len(change) / neighbourBlock
	vec.RowMin(n.least[:whole], change[:whole*neighbourBlock])
	if whole < len(n.least) {
		n.least[whole], _ = vec.Range(change[whole*neighbourBlock:])
	}
	from := int32(0)
	for block, end := range n.ends {
		least := math.Inf(1)
		for _, next := range n.blocks[from:end] {
			if n.least[next] < least {
				least = n.least[next]
			}
		}
		part := dst[block*neighbourBlock : min(len(dst), (block+1)*neighbourBlock)]
		vec.Shift(part, part, factor*least-slack)
		from = end
	}
}
