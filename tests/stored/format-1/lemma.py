from relucheck import Paper

paper = Paper("stored")
paper.claim("lemma", "x real => abs(x - c) >= n - 3", over={"n": range(1, 4)}, given={"c": "1/2"}, control=(">=", ">"))
