package prose

import "sync"

// memo works out each value once, for any number of goroutines.
type memo[T any] struct {
	mu     sync.Mutex
	values map[string]func() T
	most   int // past this many values it starts afresh; 0 is no limit
}

func (m *memo[T]) get(key string, work func() T) T {
	m.mu.Lock()
	value, known := m.values[key]
	if !known {
		if m.values == nil || len(m.values) == m.most {
			m.values = map[string]func() T{}
		}
		value = sync.OnceValue(work)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
