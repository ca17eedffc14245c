package transcript

import (
	"bytes"
	"io"
	"iter"
)

// rowsBackward yields the lines of a file from last to first, as far as limit
// bytes from its end. A line that starts before that point is left out.
func rowsBackward(file io.ReaderAt, size, limit int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		floor := max(0, size-limit)
		var pending []byte // read, but its line starts further back
		// Most turns fit the first read. Doubling keeps a long line's copying linear.
		for end, step := size, int64(32<<10); end > floor; step *= 2 {
			start := max(floor, end-step)
			chunk := make([]byte, end-start, end-start+int64(len(pending)))
			if _, err := file.ReadAt(chunk, start); err != nil {
				yield(nil, err)
				return
			}
			chunk = append(chunk, pending...)
			for {
				at := bytes.LastIndexByte(chunk, '\n')
				if at < 0 {
					break
				}
				if row := chunk[at+1:]; len(row) > 0 && !yield(row, nil) {
					return
				}
				chunk = chunk[:at]
			}
			pending, end = chunk, start
		}
		if floor == 0 && len(pending) > 0 {
			yield(pending, nil)
		}
	}
}
