"""What `check` says about each kind of edit in `finding/mending/`, and about a crash."""

from bnlab.words import Phrases

MENDS: Phrases = {
    "line": "It is in line {number}: `{line}`",
    "line: of a function": "It is in `{function}`, in line {number}: `{line}`",
    "line: again": "That is in line {number} too.",
    "line: where it shows": "It is in line {number}, or in a value that this line uses: `{line}`",
    "line: one of several": "One place to put that right is line {number}: `{line}`",
    "line: too": "Line {number} has the same slip: `{line}`",
    "mended": "Write it as: `{line}`",
    # Python
    "^ for **": "In Python, `^` is not a power. A power is written with two stars: `**`.",
    "// for /": "`//` divides and then drops the decimals. An ordinary division is `/`.",
    "fraction for a size": "A size must be a whole number, and `/` always gives a float. `//` "
    "gives a whole number.",
    "math for np": "`{old}` takes only one number. For a whole array, use the function of that "
    "name in `np`.",
    "np. missing": "For an array, `{function}` must be NumPy's: `np.{function}`.",
    "wrong keyword": "NumPy spells the option in `{old}` in another way.",
    "method not called": "`{old}` is a function, and gives no numbers until it is called. Add its "
    "round brackets.",
    "square brackets for a call": "In `{old}`, a function is called with square brackets. A call "
    "takes round ones.",
    "not a function: attribute": "In `{old}`, round brackets try to call something that is not a "
    "function. Leave them out, and use square brackets for an index.",
    "not a function: product": "In `{old}`, round brackets try to call something that is not a "
    "function. A product needs its `*`.",
    "no such attribute": "There is nothing called `{attribute}` there. It may be misspelt, or "
    "belong to another library or to another kind of value.",
    "no such attribute: near": "There is nothing called `{attribute}` there. Did you mean "
    "`{near}`?",
    "no such attribute: in np": "An array has no method `{attribute}`. It is a function: "
    "`np.{near}(...)`.",
    "no such attribute: other name": "NumPy and Python have another name for `{old}`: `{near}`.",
    "no such attribute: value": "`{variable}` is a plain array here. Only a layer's parameter "
    "keeps its numbers in `.value`.",
    "wrong arguments: items": "In `{old}`, several items are given where one sequence is wanted. "
    "Commas alone hold them together.",
    "no such attribute: len": "There is no `.{attribute}` here. A length is given by `len(...)`.",
    "np. missing: largest": "Python's `{function}` compares single numbers, and is given an array.",
    "extra option": "`{old}` does not belong in this call of `{function}`.",
    "extra option: weights": "`mean` takes no weights. `np.average` does.",
    "extra option: unknown": "`{function}` has no option called `{old}`.",
    "wrong arguments: given twice": "A method already has the array before its dot. In the "
    "brackets of `{function}`, `{old}` is given once more.",
    "wrong arguments: one tuple": "The inner brackets make one tuple of the arguments, and "
    "`{function}` takes each on its own.",
    "wrong arguments: unnamed": "`{function}` takes its second argument, `{old}`, for another "
    "option than you mean. Give each option by its name, as in `axis=`.",
    "text for a truth value": "`{old}` is a text. The truth value has no quotes.",
    "text for an axis": "NumPy's axes have numbers, from 0, and no names. A number has no quotes.",
    "is for a truth value": "`{old}` never holds, as NumPy's truth values are not Python's "
    "own `True`. The value alone is the condition.",
    "generator for a list": "This makes a generator, which hands out its items once, and has no "
    "length. A list is needed here.",
    "array as a condition": "A condition needs one True or False, and here it gets a whole array. "
    "To pick entries, use that array as an index.",
    "array as a condition: not": "`not` takes one True or False, and here it gets a whole array. "
    "`~` turns round each entry of an array.",
    "no such place in the list: tuple": "`{old}` is a tuple, whose items cannot be replaced. Give "
    "each item a name of its own.",
    "stray comma": "The comma at the end of this line makes a tuple with one item.",
    "line broken in two": "Python ends a formula at the end of its line, so this line is worked "
    "out and thrown away. Put round brackets around the whole formula.",
    "return too early": "This `return` ends the function, so the lines below it never run.",
    "power of a function": "In `{old}`, the power is put on the function, as on paper. Call the "
    "function first, and take the power of what it gives.",
    "lists joined": "`+` joins two lists, so the numbers of `{old}` go in one by one, and are no "
    "longer a row.",
    "method not called: with an axis": "`{old}` is a function, and gives no numbers until it is "
    "called. Add its round brackets, with the `axis` in them.",
    "value not returned: last": "`{function}` works out its result and does not `return` it, so "
    "its caller gets None.",
    "wrong number of names: one": "`{function}` returns several values, and `{old}` gets them all "
    "as one tuple. Give each a name.",
    "wrong number of names: in a formula": "`{old}` is a tuple, and this formula needs one of its "
    "items.",
    "wrong arguments: count": "`{function}` is given the wrong number of arguments. It takes "
    "{count}.",
    "wrong arguments: shapes": "Your `{function}` is right for its own exercise. Here it is given "
    "arrays whose shapes do not fit it.",
    "sum missing: one number": "`{function}` takes one number, and is given a whole array. "
    "Either its terms have not been brought together, or the `{function}` does not belong here.",
    "shape not in brackets": "NumPy takes a shape as one argument, in brackets of its own, as in "
    "`np.zeros((3, 4))`.",
    "shape for a size": "`{old}` holds the lengths of all the axes. Pick one with an index.",
    "list for an array": "A Python list cannot do here what an array does. Turn it into one "
    "with `np.array(...)`.",
    "whole numbers only": "An array of whole numbers drops the decimals of whatever is put into "
    "it.",
    "whole numbers only: in place": "`{old}` holds whole numbers, so decimals cannot be written "
    "into it. `a = a / b` makes a new array, which `a /= b` does not.",
    "one row many times": "`{old}` holds the same row many times, so a change to one row changes "
    "them all.",
    "one row many times: appended": "`append` does not copy `{old}`. Every turn puts in the very "
    "same one, and later turns change it.",
    "two names for one array": "Giving `{old}` a second name does not copy it. A change under one "
    "name changes both.",
    "two names for one array: chain": "`{old}` makes one array with two names. A change under one "
    "name changes both.",
    "list for a tuple": "Several axes go in round brackets, and not in square ones as in `{old}`.",
    "length of a number": "`{variable}` is already a count, and a number has no `len`.",
    "list for a tuple: bare": "Several axes are one argument, so `{old}` needs round brackets of "
    "its own.",
    "round brackets for an index": "In `{old}`, round brackets try to call an array. An index "
    "takes square ones.",
    "not a function: either": "In `{old}`, round brackets try to call something that is not a "
    "function. A product needs its `*`, and an index takes square brackets.",
    "function hidden": "Your variable `{variable}` hides Python's function of that name. Give the "
    "variable another name.",
    "function hidden: too early": "Your function gives the name `{variable}` to a variable, so it "
    "cannot call the function of that name. Give the variable another name.",
    "comma for an operator": "The commas in `{old}` give `{function}` more arrays than it takes. "
    "Terms are joined by operators.",
    "not a function: size": "An array's `size` counts all its numbers. The length of one axis is "
    "in its `shape`.",
    "undefined name: capital": "Python writes `{old}` with one capital letter, the first.",
    "result thrown away": "This line works out a new value, and keeps it nowhere. What it was "
    "given stays as it was. Give the result a name.",
    "results in one array": "Results of different shapes do not fit in one array. Return them "
    "with a comma between them.",
    "helper only prints": "`{function}` prints its result, so its caller gets None. It must "
    "`return` it.",
    "square brackets for grouping": "The square brackets in `{old}` make a list. Round ones group "
    "a sum or a difference.",
    "value not returned: none": "`{function}` ends without a `return`, so its caller gets None.",
    "value not returned": "`{function}` does not return all that its caller needs.",
    "wrong arguments: call": "The call does not match the definition, which is "
    "`{function}({arguments})`.",
    "no such place in the list": "An index cannot make a list longer. Use `.append`, or start "
    "from `np.zeros` of the full size.",
    "self. missing: argument": "The method `{function}` needs `self` as its first argument.",
    "result of append kept": "`append` changes the list itself and returns None, which then takes "
    "the list's place.",
    "parameter without .value": "A parameter keeps its numbers in `.value`, as in "
    "`self.gamma.value`.",
    "self. missing": "`{variable}` needs `self.` before it. Without that, a name lasts only until "
    "its method ends.",
    "undefined name": "Nothing is called `{variable}` at that point. A function knows only its "
    "arguments, and the names that it has given a value.",
    "undefined name: too early": "This line reads `{variable}`, which has no value yet.",
    "undefined name: key": "Nothing has been stored under the key `{key}`. Compare it with the key "
    "that you stored under.",
    "undefined name: library": "Nothing is called `{old}` here. The lessons import NumPy as `np`.",
    "undefined name: self": "`self` exists only in the methods of a class. This function gets its "
    "values as arguments.",
    "undefined name: no attribute": "`{variable}` is a name of this function, and takes no `self.` "
    "before it.",
    "undefined name: attribute": "`self.{variable}` has not been set at that point. Only what a "
    "method has stored in `self` can be read from it.",
    "keepdims missing": "The `{function}` drops its axis, so the result lies along the wrong one. "
    "`keepdims=True` keeps that axis, with length 1.",
    "keepdims too many": "`keepdims=True` leaves an axis of length 1 that is not wanted here.",
    "axis to add": "NumPy matches axes from the last one backwards, so `{old}` meets the wrong "
    "one. An axis of length 1 is added with `None`, as in `a[:, None]`.",
    "axis to add: number": "In `{old}`, a 1 picks an entry. An axis of length 1 is added with "
    "`None`.",
    "axis to add: T": "`.T` does nothing to an array with one axis. `[:, None]` makes it a column.",
    # Loops and indices
    "loop skips the first": "The loop skips its first turn. Python counts from 0.",
    "loop skips the first: several": "`{old}` starts late, so the turns before its start are left "
    "out.",
    "loop skips the last": "The loop stops before its last turn. `range(n)` and `i < n` already "
    "end at n − 1.",
    "loop skips the last: downwards": "`{old}` stops before its second number, also when it counts "
    "down.",
    "loop runs too far": "The loop takes one turn too many. The last index of n items is n − 1.",
    "loop counts from 1": "The loop counts from 1 to n. Python's indices run from 0 to n − 1.",
    "loop counts from 1: indices": "`{old}` counts from 1. Python's indices run from 0 to n − 1.",
    "loop takes long steps": "The third number in `{old}` makes the loop jump over some items.",
    "loop over a number": "A loop cannot run over the number `{old}`. `range` counts up to it.",
    "loop over values": "The loop over `{old}` gives the items themselves, and you use them as "
    "indices.",
    "loop over a range of values": "`{old}` needs a count, and is given the values themselves.",
    "loop along the wrong axis": "A loop over `{old}` gives its rows. Here you need its columns.",
    "loop of the wrong length": "The loop takes the wrong number of turns. Look at what `{old}` "
    "counts.",
    "loop left early": "`break` ends the whole loop, so the items after this one are lost. "
    "`continue` skips only one turn.",
    "loop left early: turn": "`continue` ends this turn of the loop before its work is done.",
    "endless loop": "This loop never ends, as its condition never becomes False. Follow the values "
    "that it tests from one turn to the next.",
    "return inside the loop": "`return` stands inside the loop, so the function ends after the "
    "loop's first turn. Indent it less.",
    "inside the loop: term": "`{variable}` is added in every turn of the loop. It belongs in the "
    "total once.",
    "inside the loop": "This line stands inside the loop, so it runs in every turn. It should run "
    "once, after the loop.",
    "outside the loop": "This line stands after the loop above it, so it sees only the last turn. "
    "It should run in every turn.",
    "outside the if": "This line stands after the `if`, so it runs whether the condition holds or "
    "not.",
    "inside the if": "This line stands inside the `if`, so it runs only when the condition holds.",
    "inside the if: else": "This line stands inside the `else`, so the other branch never reaches "
    "it.",
    "wrong condition": "The condition `{old}` does not pick the cases that you need.",
    "old value lost": "This line gives `{variable}` a new value, but a later line still needs the "
    "old one. Give the two values different names.",
    "= for +=: unused": "`=` throws away what the line before has just added to `{variable}`.",
    "= for +=": "`=` replaces what `{variable}` held, and that is still needed.",
    "columns as rows": "`np.array` makes each item of a list a row, and your items are columns.",
    "list not in brackets": "`{function}` takes its parts as one list, in square brackets.",
    "text plus a number": "`+` cannot join a text and a number. In `print`, put a comma between "
    "them.",
    "total overwritten": "`=` replaces the total in every turn, and the earlier terms are lost. "
    "`+=` adds to it.",
    "total overwritten: =+": "`=+` replaces the total in every turn. Adding to it is written `+=`.",
    "total overwritten: =-": "`=-` replaces the total in every turn. Taking from it is written "
    "`-=`.",
    "total overwritten: no total": "Each turn of the loop replaces `{variable}`, so only the last "
    "one counts. Start a total before the loop, and add to it.",
    "+= for =": "`+=` adds to what was there before. Here that should be replaced.",
    "total restarted": "`{variable}` starts afresh in every turn of the loop, so the earlier "
    "turns are lost. Start it before the loop.",
    "total never reset": "`{variable}` is started only once, so each turn begins where the one "
    "before it ended. Start it inside the loop.",
    "total used too early": "This line uses `{variable}`, which the loop is still adding up. It "
    "needs a second loop, after that is complete.",
    "total never reset: used again": "`{variable}` still holds the total of the loop before, and "
    "this loop goes on adding to that. Start it afresh first.",
    "value changes in the loop": "This line changes `{variable}`, so each later turn works with "
    "another `{variable}` than the first turn did.",
    "left from another loop": "`{variable}` still has the value from the last turn of an earlier "
    "loop. Each turn here needs its own.",
    "counter stands still": "`{variable}` never changes, so every turn of the loop uses the same "
    "one.",
    "loop variable replaced": "Assigning to `{old}` gives that name a new value, and leaves the "
    "array that the loop runs over as it was.",
    "total not started at 0": "The total `{variable}` does not start at 0, so its start is added "
    "to the sum.",
    "total not started at 0: first": "The total `{variable}` starts from the first item, and the "
    "loop adds that item again.",
    "counter raised too early": "`{variable}` is raised before it is used, so the loop skips the "
    "first item. Raise it at the end of the turn.",
    "counter used twice": "This loop counts with `{variable}`, as the loop around it does, and so "
    "overwrites that count. Give it a name of its own.",
    "counter used twice: argument": "This loop counts with `{variable}`, and so overwrites the "
    "argument of that name. Give the counter another name.",
    "counter used twice: variable": "This loop counts with `{variable}`, and so overwrites the "
    "value that had that name. Give the counter another name.",
    "loops where one should be": "A loop inside a loop pairs every item with every other. One "
    "loop over `zip(...)` pairs each with its own.",
    "loop without zip": "A loop over `{old}` gives each of them whole. `zip` pairs up their items.",
    "loop without enumerate": "A loop over `{old}` gives only its items. `enumerate` gives each "
    "with its index.",
    "floats for indices": "Floats cannot serve as indices, even where they are whole.",
    "array changes while it is read": "The loop writes into `{variable}`, so each later turn "
    "works on numbers that have already changed.",
    "count for indices": "`{old}` is the number of rows. To pick from each row, you need the "
    "index of each.",
    "slice leaves values out": "The slice `{old}` leaves out some of the values.",
    "wrong index": "`{old}` has the wrong index. Look at what each of your counters counts.",
    "index missing": "Here `{old}` holds many numbers, where you need only one of them, or one "
    "row. It lacks an index.",
    "index missing: stored": "This line stores into all of `{old}` in every turn. It lacks the "
    "index of this turn's place.",
    "wrong index: through": "`{old}` takes the counter itself as its index, and no entry of "
    "`{variable}` is ever read.",
    "wrong index: idle": "The loop never uses its counter `{variable}`. Another counter stands in "
    "its place.",
    "wrong index: from 1": "The index {old} is one too high. Python counts from 0.",
    "count for a position": "`{old}` counts the groups. It is not the place at which its group "
    "begins.",
    "row for column: another axis": "In `{old}`, the index picks along the wrong axis. Each `:,` "
    "before it moves it on by one axis.",
    "extra index": "`{old}` has an index too many.",
    "indices swapped": "In `{old}`, the two indices have changed places. The row comes first, and "
    "then the column.",
    "row for column": "`{old}` is a row. A column needs `:,` before its index.",
    "whole columns picked": "`{old}` picks whole columns. You need one entry from each row.",
    # The math
    "brackets: missing": "A pair of brackets is missing. As it is written, Python works out "
    "`{first}` first.",
    "brackets: too many": "The brackets in `{group}` hold together what should stay apart.",
    "brackets: misplaced": "A bracket of `{group}` is in the wrong place, so things are worked "
    "out in the wrong order.",
    "brackets: each factor": "Each factor goes through `{function}` alone. That is not the same as "
    "the `{function}` of their product.",
    "brackets: order of functions": "`{function}` is worked out before `{other}`, and that is the "
    "wrong order.",
    "brackets: option": "A bracket is in the wrong place, so `{function}` gets an option that is "
    "meant for another call.",
    "wrong operator": "A `{old}` stands where another operation belongs.",
    "wrong sign": "The sign of `{old}` is wrong.",
    "wrong sign: operator": "A `{old}` in this line gives a term the wrong sign.",
    "wrong sign: whole": "The sign of `{old}` is wrong.",
    "wrong way round": "`{old}` is the wrong way round.",
    "wrong axis": "The `{function}` runs along the wrong axis.",
    "wrong axis: named": "`{variable}` names the wrong axes.",
    "wrong axis: chained": "A `{function}` of a `{function}` is not that of all the numbers. One "
    "call can take several axes.",
    "no axis": "The `{function}` needs an `axis`. Ask yourself which numbers belong together.",
    "wrong size": "`{old}` is the wrong count. Is it the rows that you need, or the columns?",
    "wrong shape: transposed": "In `{old}`, the rows and the columns are the wrong way round.",
    "wrong shape: joined": "`{function}` joins its parts along the wrong axis.",
    "wrong shape: reshaped": "The `{function}` gives a shape that is not wanted here.",
    "wrong shape: axes of 1": "`{old}` has too many or too few axes of length 1. NumPy matches "
    "axes from the last one backwards.",
    "wrong shape: axes not moved": "`{old}` moves no axis. It deals the numbers out in their old "
    "order, so those that belong apart are mixed.",
    "wrong shape: other transposed": "In `{old}`, the `.T` is on the wrong array.",
    "wrong shape: not put back": "The result still has the shape that you gave it for your work. "
    "It must go back to the shape of the input.",
    "shape cannot grow": "An operator such as `+=` writes into `{old}`, which keeps its shape. The "
    "result needs a larger one, so write it out, as in `a = a + b`.",
    "wrong function: for matrices": "`{function}` is for square matrices, and does not work entry "
    "by entry.",
    "extra line": "This line does not belong here.",
    "wrong function": "`{old}` is not the function that belongs here.",
    "extra function": "The `{function}` does not belong here.",
    "root missing": "A root is missing.",
    "power missing": "A power is missing.",
    "sum missing": "The terms stay on their own here, where they should be brought together.",
    "term missing": "One part of your formula leaves out `{variable}`.",
    "term missing: never used": "`{variable}` is never used, and your formula needs it.",
    "term missing: factor": "The term `{old}` lacks a factor or a divisor, so it does not fit the "
    "rest of its sum.",
    "term missing: constant": "A constant factor is missing.",
    "term missing: count": "A division by the count is missing.",
    "extra term": "`{term}` is one term too many.",
    "extra term: factor": "`{term}` is one factor too many.",
    "extra term: power": "The power in `{old}` does not belong here.",
    "wrong number": "The number {old} does not fit the rest of your formula.",
    "fixed number": "The fixed number {old} stands where a value belongs that depends on the "
    "input.",
    "count off by one": "`{old}` is off by one here.",
    "count off by one: ddof": "The `{function}` divides by a count that is off by one. Its option "
    "`ddof` decides that.",
    "wrong name: misspelt": "`{old}` is a new name, which nothing reads. The later lines read "
    "`{variable}`.",
    "wrong name: never used": "`{old}` is not the value that belongs here, and `{variable}` is "
    "never used.",
    "wrong name": "`{old}` is not the value that belongs here.",
    "unpacked in another order": "The names in `{old}` get each other's values.",
    "results in another order: line": "Your results come in another order.",
    "arguments in another order: call": "`{function}` gets its arguments in the wrong order.",
    "one change is enough": "The slip is in line {number}, or in a value that it uses, as one "
    "change there is enough: `{line}`",
    # A crash whose cause is not proven
    "crash": "Your code stopped with the error below. Look at what its line does with its values.",
    "other size": "The array does not hold as many numbers as its new shape needs. Is each of the "
    "two what you meant?",
    "calls itself": "A function calls itself without end.",
    "division by 0": "Your code divides by 0. Follow the divisor back to where it is worked out.",
    "no such axis": "There is no axis {axis}, as the array's number of axes is {count}. Axes are "
    "counted from 0, and a sum or an index takes one away.",
    "wrong call": "A function is given something that it cannot use. Compare its arguments with "
    "what the error below asks for.",
    "axes do not line up": "Two arrays do not line up: NumPy matches their axes from the last one "
    "backwards. Is each the array that you meant, and in the shape that you meant?",
    "axes of a product": "`{product}` is a matrix product, which needs as many columns on its "
    "left as rows on its right. `*` multiplies entry by entry.",
    "bad index": "An index does not fit. Each must be a whole number below the length of its "
    "axis, with one index for each axis at most.",
    "no axis to index": "A single number cannot take an index.",
    "does not fit": "What you store does not fit the place where you put it. Compare their shapes.",
    "wrong number of names": "There are {count} names on the left, but not {count} values on the "
    "right.",
    "is an array": "`{value}` was an array of shape {shape}.",
    "is a whole number": "`{value}` was the whole number {number}.",
    "is a float": "`{value}` was the float {number}.",
    "is a sequence": "`{value}` was a {type} of length {count}.",
    "is just": "`{value}` was {what}.",
    "is of a type": "`{value}` was of the type `{type}`.",
}
