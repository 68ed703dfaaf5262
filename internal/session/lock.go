package session

import "time"

// LockState says whether an agent holds the session: "none", "live" or
// "stale". It also returns the process that the lock names.
func (s *Session) LockState() (state string, pid int) {
	if s.Lock == "" || !Exists(s.Lock) {
		return "none", 0
	}
	lock, _, _ := Document(s.Lock)
	if n := lock.Get("pid").Int(); n > 0 && n < 1<<31 {
		pid = int(n)
	} else {
		return "stale", 0
	}
	// A process that began after the lock was taken has only inherited the
	// number. The slack covers coarse and adjusted clocks.
	const slack = time.Minute
	began, running := processStart(pid)
	taken := Time(lock.Get("started_at"))
	if !running || !taken.IsZero() && began.After(taken.Add(slack)) {
		return "stale", pid
	}
	return "live", pid
}
