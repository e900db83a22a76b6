package check

import "github.com/gowebmcp/sdk/schema/internal/unique"

func (r *Run) array(rule *rule, array int) (Verdict, int) {
	if verdict := rule.allowsContainer('['); verdict != Yes {
		return verdict, 0
	}
	if rule.items == nil && rule.tuple == nil && rule.itemCount == anyCount && !rule.uniqueItems {
		return Yes, r.text.End(array)
	}
	count := 0
	at, more := r.text.First(array)
	for ; more; count++ {
		item := rule.items
		if count < len(rule.tuple) {
			item = rule.tuple[count]
		}
		verdict, end := r.value(item, at)
		if verdict != Yes {
			return verdict, 0
		}
		at, more = r.text.Next(end)
	}
	if rule.uniqueItems && count > 1 {
		if _, _, found := r.duplicates().Items(array, rule.goItems); found {
			return Unsure, 0 // they may be equal only to Go
		}
	}
	return verdictOf(rule.itemCount.has(count)), at
}

func (r *Run) duplicates() *unique.Finder {
	if r.finder == nil {
		r.finder = unique.NewFinder(new(r.text)) // a copy, so that a Run can stay on the stack
	}
	return r.finder
}

func (r *Run) object(rule *rule, object int) (Verdict, int) {
	if verdict := rule.allowsContainer('{'); verdict != Yes {
		return verdict, 0
	}
	if rule.fields == nil && rule.others == nil && rule.patterns == nil && rule.keys == nil && rule.memberCount == anyCount {
		return r.dependents(rule, object), r.text.End(object)
	}
	count, required := 0, 0
	at, more := r.text.First(object)
	for ; more; count++ {
		if rule.keys != nil {
			if verdict, _ := r.value(rule.keys, at); verdict != Yes {
				return verdict, 0
			}
		}
		name, value := r.text.Member(at)
		field := rule.field(name, count)
		if field != nil && field.required {
			required++
		}
		verdict, end := r.member(rule, field, name, value)
		if verdict != Yes {
			return verdict, 0
		}
		at, more = r.text.Next(end)
	}
	if required < rule.required || !rule.memberCount.has(count) {
		return No, 0
	}
	if rule.keys != nil && rule.keys.holder != nil && rule.keys.holder.ReadsItself {
		if _, found := r.duplicates().Key(object, rule.keys.holder); found {
			return Unsure, 0
		}
	}
	return r.dependents(rule, object), at
}

// field finds a member's field. Members mostly come in the order of the fields, which saves hashing the name.
func (rule *rule) field(name []byte, position int) *field {
	if position < len(rule.fields) && rule.fields[position].name == string(name) {
		return &rule.fields[position]
	}
	if i, ok := rule.fieldIndex[string(name)]; ok {
		return &rule.fields[i]
	}
	return nil
}

// member checks a value against its field and every pattern that its name matches, or if
// there is neither, against the rule for other members.
func (r *Run) member(rule *rule, field *field, name []byte, value int) (Verdict, int) {
	last, described := rule.others, field != nil && field.declared
	for _, p := range rule.patterns {
		if !p.pattern.Match(name) {
			continue
		}
		last = nil
		if verdict, _ := r.value(p.rule, value); verdict != Yes {
			return verdict, 0
		}
	}
	if described {
		last = field.rule
	}
	return r.value(last, value)
}

// dependents checks dependentRequired.
func (r *Run) dependents(rule *rule, object int) Verdict {
	for name, needed := range rule.dependents {
		if !r.hasMember(object, name) {
			continue
		}
		for _, other := range needed {
			if !r.hasMember(object, other) {
				return No
			}
		}
	}
	return Yes
}

func (r *Run) hasMember(object int, name string) bool {
	for each := range r.text.Members(object) {
		if string(each) == name {
			return true
		}
	}
	return false
}
