"""What `check` says about how a function behaves, by the kind of each note."""

from bnlab.words import Phrases

CONDUCT: Phrases = {
    "no answer": "`{name}` has no answer yet.",
    "not a letter": 'Give the letter of one choice, in quotes, as in "a".',
    "not a number": "Give one number, such as 0.25 or -3.",
    "right answer": "That is right.",
    "another answer": "That is not it. The lesson's hint may help.",
    "right": "It gave the right answer on all {count} test inputs.",
    "untouched": "In `{function}`, replace `raise NotImplementedError` with your code.",
    "untouched: part": "`{function}` raises NotImplementedError, given `{argument}` of shape "
    "{shape}.",
    "raise left in": "The line that held the place of your answer is still there, and stops it. "
    "Delete it.",
    "as given": "This is the function as it was given. Find its bug, and try again.",
    "see": "See {equations}.",
    "compare": "Compare with {equations}.",
    "equation {number}": "equation {number}",
    # It gives no numbers.
    "the input": "The input was `{argument}` of shape {shape}.",
    "wrong arguments": "Your function could not be called as {signature}.",
    "print for return": "Your function prints, but returns nothing. End it with a `return` of what "
    "the task calls `{wanted}`.",
    "no return": "Your function returned None. End it with a `return` of what the task calls "
    "`{wanted}`.",
    "wrong number of results": "Your function should end with `return {wanted}`: {needed} values, "
    "not {count}.",
    "wrong number of results: one": "Your function returned {count} values. Return only {wanted}.",
    "not numbers": "Your `{output}` is not an array of real numbers.",
    "not numbers: method": "Your `{output}` is a method, and no number. To call it, add its "
    "brackets.",
    # Something is wrong besides the numbers.
    "calls bnlab": "Your function has `bnlab` do the work. This exercise asks you to write it.",
    "arguments in another order": "Your arguments come in another order: {signature}.",
    "arguments in another order: right numbers": "The numbers are right, but your arguments come "
    "in another order: {signature}.",
    "results in another order": "Your results come in another order. It should be `{wanted}`.",
    "results in another order: right numbers": "The numbers are right, but your results come in "
    "another order. It should be `{wanted}`.",
    "results in another order: stored": "Two of your results have changed places. Look at which "
    "is stored where.",
    "input changed": "Your function writes into its input `{argument}`, which the caller still "
    "needs. An operator such as `-=` or `*=` does that, and so does storing at an index. Make a "
    "new array, or work on `{argument}.copy()`.",
    "input changed: second name": "Your function writes into its input `{argument}`, which the "
    "caller still needs. A second name or a slice is still the same array. `.copy()` makes a new "
    "one.",
    "notebook variable {variable}": "Your code uses `{variable}` without computing it or being "
    "given it, so it gets the value left over from another cell.",
    # The shape is wrong.
    "shape of {output}: other": "Your `{output}` has shape {yours} where {right} is wanted.",
    "shape of {output}: other, right numbers": "The numbers are right, but your `{output}` has "
    "shape {yours} where {right} is wanted.",
    "shape of {output}: transposed": "Your `{output}` is transposed: it has shape {yours} where "
    "{right} is wanted.",
    "shape of {output}: transposed, right numbers": "The numbers are right, but your `{output}` "
    "is transposed: it has shape {yours} where {right} is wanted.",
    "shape of {output}: repeats": "The numbers are right, but your `{output}` repeats them: it "
    "has shape {yours} where {right} is wanted.",
    "crossed axes in {output}": "Your `{output}` has shape {yours}, and only its diagonal is "
    "wanted. Every entry of one array has been paired with every entry of another, as a matrix "
    "product does, or a row with a column.",
    # What the probes find.
    "input returned unchanged": "For `{output}` you return `{argument}`, just as it was given.",
    "{output} always 0": "Your `{output}` is 0 whatever the input.",
    "{output} scaled": "Your `{output}` is the right one times {by:.6g}.",
    "{output} shifted": "Your `{output}` is the right one plus {by:.6g}.",
    "{output} rounded": "Your `{output}` is rounded. `round`, `//` and an integer dtype all drop "
    "digits.",
    "{output} in another order": "The numbers in your `{output}` are right, but they stand in "
    "another order.",
    "{argument} ignored": "Your result `{output}` does not depend on `{argument}`.",
    "fixed size": "It is right only when `{argument}` has shape ({shape}). Take every size from "
    "the input's shape.",
    "fails with padding at the start or in the middle": "It is right on ordinary input, but not "
    "with padding at the start or in the middle.",
    "fails with all axes of one length": "It is right on ordinary input, but not with all axes of "
    "one length.",
    "fails with small numbers and a smaller eps": "It is right on ordinary input, but not with "
    "small numbers and a smaller eps.",
    "fails with eps = 0": "It is right on ordinary input, but not with eps = 0.",
    "fails with a gamma of 0": "It is right on ordinary input, but not with a gamma of 0.",
    "fails with a constant column and a constant row": "It is right on ordinary input, but not "
    "with a constant column and a constant row.",
    "fails with only two samples": "It is right on ordinary input, but not with only two samples.",
    "fails with only one sample": "It is right on ordinary input, but not with only one sample.",
    "fails with only one feature": "It is right on ordinary input, but not with only one feature.",
    "fails with a large batch with one outlier": "It is right on ordinary input, but not with a "
    "large batch with one outlier.",
    # No cause is known.
    "wrong values": "Your `{output}` has wrong values, given `{argument}` of shape {shape}.",
    "wrong shape": "Your `{output}` has shape {yours} where {right} is wanted, given `{argument}` "
    "of shape {shape}.",
    "not finite": "Your `{output}` holds NaN or infinity, given `{argument}` of shape {shape}.",
    "right only when": "It is right only when `{argument}` is {value}, so look at how that comes "
    "in.",
    "no cause": "I could not find the cause.",
    "right values": "These hold values that a right answer has too: {right}.",
    "more to find": "There may be more to find. Put this right first, and check again.",
}
