ts ɪ ŋ k ə n	g ə ts ɪ ŋ k t	V.PTCP;PST
ts ɪ ŋ k ə n	g ə ts ʊ ŋ k ə n	V.PTCP;PST
ʃ t oː p ə n	g ə ʃ t oː p t	V.PTCP;PST
ʃ t oː p ə n	g ə ʃ t oː p ə n	V.PTCP;PST
f yː m ə n	g ə f yː m t	V.PTCP;PST
f yː m ə n	g ə f oː m ə n	V.PTCP;PST
f l aɪ g ə n	g ə f l aɪ k t	V.PTCP;PST
f l aɪ g ə n	g ə f l iː g ə n	V.PTCP;PST
t r ɪ m ə n	g ə t r ɪ m t	V.PTCP;PST
t r ɪ m ə n	g ə t r ɔ m ə n	V.PTCP;PST
ʃ p aɪ m ə n	g ə ʃ p aɪ m t	V.PTCP;PST
ʃ p aɪ m ə n	g ə ʃ p iː m ə n	V.PTCP;PST
p l iː g ə n	g ə p l iː k t	V.PTCP;PST
p l iː g ə n	g ə p l oː g ə n	V.PTCP;PST
p l eː b ə n	g ə p l eː p t	V.PTCP;PST
p l eː b ə n	g ə p l eː b ə n	V.PTCP;PST
