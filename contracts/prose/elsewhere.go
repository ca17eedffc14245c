package prose

import (
	"path"
	"slices"
	"strings"
)

// This file reads a document as a whole, for the files that it places in
// another repository and those that it says are yet to be made.

func (j *judge) surveyReferences() {
	for _, r := range j.references {
		if r.inferred || isPattern(r.path) || r.isPlaceholder() || !r.isFile() && !strings.HasSuffix(r.path, "/") {
			continue
		}
		exists := j.exists(r)
		if !exists && r.ranges == nil && r.isExcused() && (r.cues() | r.in.inheritedCues()).has(making|produced|absent) {
			j.unbuilt[path.Base(r.path)] = true
		}
		if !exists && r.ranges != nil && !strings.Contains(r.path, "/") {
			j.strays++
		}
		r.foreign = !exists && j.isForeign(r)
		if r.foreign {
			j.foreign[path.Base(r.path)] = true
			j.noteProject(r)
		}
		for s := r.in.section; s != nil; s = s.parent {
			if exists {
				s.local++
			} else if r.foreign && r.isFile() && !r.isExcused() {
				s.foreign++
			}
		}
	}
}

// citesDependencies reports whether a bare name with a line may well be that of a library's file.
func (j *judge) citesDependencies() bool {
	return j.strays > 1 || len(j.foreign) > 0 || j.plan || j.dated
}

func (j *judge) exists(r *reference) bool {
	for range j.tree.matches(r.path, path.Dir(j.path), r.linked) {
		return true
	}
	return false
}

// isForeign reports whether the folder of a missing file is not in the tree either.
func (j *judge) isForeign(r *reference) bool {
	folder := path.Dir(strings.TrimSuffix(r.path, "/"))
	switch {
	case r.host != "":
		return j.isHostedElsewhere(r)
	case r.linked || folder == "." || j.isOutside(r):
		return false
	}
	for name := range j.tree.matches(folder, path.Dir(j.path), false) {
		if j.tree.list().folders[name] {
			return false
		}
	}
	return true
}

// noteProject remembers the first folder of a foreign path, which is often its repository's name.
func (j *judge) noteProject(r *reference) {
	first, rest, _ := strings.Cut(r.path, "/")
	switch {
	case !strings.Contains(rest, "/") || j.tree.list().byBase[first] != nil || r.host != "":
	case j.tree.has(rest): // it may be this one's, in a clone that is named otherwise
		j.projects[strings.ToLower(first)]--
	default:
		j.projects[strings.ToLower(first)]++
	}
}

// isElsewhere reports whether r stands among references to another repository, which may have files of the same names.
func (j *judge) isElsewhere(r *reference) bool {
	if j.sample || !strings.Contains(r.path, "/") && j.foreign[r.path] {
		return true
	}
	const enough, longName = 3, 24
	// A path that is this deep, or a name that is this long, is not the same by chance.
	decided := (strings.Count(r.path, "/") >= enough || len(path.Base(r.path)) >= longName) && j.tree.has(r.path)
	for s := r.in.section; s != nil; s = s.parent {
		if !decided && s.foreign > 0 && 2*s.foreign > s.local && (s.foreign > 1 || s.local == 0) {
			return true
		}
		decided = decided || s.local+s.foreign >= enough
		if s.heading != nil && s.heading.Level > 1 && j.namesProject(s.heading) {
			return true
		}
	}
	return r.in.lead != nil && j.namesProject(r.in.lead)
}

// isMixed reports whether a section has enough paths of another repository to cast a doubt on the rest.
func (s *section) isMixed() bool { return s.foreign > 1 }

func (j *judge) namesProject(p *passage) bool {
	return p.lastCues().has(outside) || slices.ContainsFunc(strings.Fields(strings.ToLower(p.text)), func(word string) bool {
		return j.projects[strings.Trim(word, "`():,.")] > 0
	})
}

// isHostedElsewhere reports whether r links to a hosted copy of some other repository.
// A copy is taken for this one's if most of the document's links to it fit the tree, and one has a folder.
func (j *judge) isHostedElsewhere(r *reference) bool {
	if r.host == "" {
		return false
	}
	isOurs, known := j.hosts[r.host]
	if !known {
		balance, deep := 0, false
		for _, other := range j.references {
			if other.host != r.host {
				continue
			}
			if j.tree.has(other.path) {
				balance += 2
				deep = deep || strings.Contains(other.path, "/")
			}
			balance--
		}
		isOurs = balance > 0 && deep
		j.hosts[r.host] = isOurs
	}
	return !isOurs
}
