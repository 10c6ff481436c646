"""The paper's 42 numbered results, with the items that its text gives each of them."""

from relucheck import Section

section = Section("The numbered results")

MEASURABILITY = "The suprema and the errors whose expectations are taken are measurable."

section.result("thm-1.1")

section.result("prop-2.12")
section.result("prop-2.14", items=["i", "ii", "iii", "iv"])
section.result("lemma-2.15")
section.result("prop-2.17", items=["i", "ii", "iii"])
section.result("prop-2.19", items=["i", "ii", "iii"])
section.result("prop-2.20", items=["i", "ii", "iii", "iv", "v", "vi"], slips="erratum/E2")
section.result("prop-2.23", items=["i", "ii"])
section.result("prop-2.26", items=["i", "ii"], slips="erratum/E4")

section.result("prop-3.3", items=["i", "ii", "iii"])
section.result("lemma-3.4", items=["i", "ii", "iii", "iv", "v"])
section.result("prop-3.6")
section.result("lemma-3.7", items=["i", "ii", "iii", "iv", "v", "uniqueness"])
section.result("prop-3.10", items=["i", "ii", "iii", "iv"])
section.result("lemma-3.11", items=["i", "ii", "iii"])
section.result("lemma-3.12", items=["i", "ii", "iii", "iv", "v", "vi", "vii"], slips="erratum/E4")

section.result("lemma-4.1", items=["i", "ii", "iii", "iv", "v"])
section.result("cor-4.2")
section.result("cor-4.3")
section.result("prop-4.4", slips="erratum/E4")
section.result("cor-4.5", slips="erratum/E6")
section.result("cor-4.6", slips="erratum/E6")
section.result("prop-4.8")
section.result("cor-4.9")

section.result("lemma-5.1", items=["finite", "infinite"])  # The text allows a variance of either kind.
section.result("lemma-5.2")
section.result("cor-5.3")
section.result("lemma-5.4")
section.result("cor-5.5")
section.result("lemma-5.6", items=["ii"], assumes=MEASURABILITY)
section.result("prop-5.7", items=["ii"], assumes=MEASURABILITY)
section.result("cor-5.8", items=["ii"], assumes=MEASURABILITY)

section.result("prop-6.1", items=["ii"], assumes=MEASURABILITY)
section.result("thm-6.2")
section.result("lemma-6.3")
section.result("cor-6.4")
section.result("cor-6.5")
section.result("thm-6.6")
section.result("cor-6.7")
section.result("cor-6.8")
section.result("cor-6.9")
section.result("cor-6.10")
