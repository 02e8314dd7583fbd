//go:build js && wasm

package main

// outlet writes a result's large tables straight into arrays of the shim, which belong to the job that is running.
type outlet struct{}

//go:wasmimport host openTable
func openTable(entryBytes, length int32) int32

//go:wasmimport host putFloats
func putFloats(ticket, at int32, part *float64, length int32)

//go:wasmimport host putInts
func putInts(ticket, at int32, part *int32, length int32)

//go:wasmimport host putFlags
func putFlags(ticket, at int32, part *uint8, length int32)

func (outlet) Open(like any, length int) int {
	entryBytes := int32(1)
	switch like.(type) {
	case []float64:
		entryBytes = 8
	case []int32:
		entryBytes = 4
	}
	carried += int(entryBytes) * length
	return int(openTable(entryBytes, int32(length)))
}

func (outlet) PutFloats(ticket, at int, part []float64) {
	putFloats(int32(ticket), int32(at), &part[0], int32(len(part)))
}

func (outlet) PutInts(ticket, at int, part []int32) {
	putInts(int32(ticket), int32(at), &part[0], int32(len(part)))
}

func (outlet) PutFlags(ticket, at int, part []uint8) {
	putFlags(int32(ticket), int32(at), &part[0], int32(len(part)))
}
