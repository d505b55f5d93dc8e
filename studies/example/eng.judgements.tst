z eɪ	z eɪ d	V;PST
z eɪ	z uː	V;PST
s p l iː t	s p l iː t ɪ d	V;PST
s p l iː t	s p l ɛ t	V;PST
s k r ɪ ŋ	s k r ɪ ŋ d	V;PST
s k r ɪ ŋ	s k r æ ŋ	V;PST
f l ɪ n	f l ɪ n d	V;PST
f l ɪ n	f l ʌ n	V;PST
v uː d	v uː d ɪ d	V;PST
v uː d	v ɛ d	V;PST
s n ɪ k	s n ɪ k t	V;PST
s n ɪ k	s n ʌ k	V;PST
p r eɪ k	p r eɪ k t	V;PST
p r eɪ k	p r ʊ k	V;PST
b l ɪ t	b l ɪ t ɪ d	V;PST
b l ɪ t	b l ɪ t	V;PST
