"""Every exercise, by name: those in code, and the questions that take a letter or a number."""

from bnlab.exercises.catalog import (
    backward,
    challenges,
    forward,
    layer,
    modern,
    networks,
    primer,
    questions,
)
from bnlab.exercises.exercise import Challenge, Exercise, LayerExercise

EXERCISES: dict[str, Exercise | Challenge | LayerExercise] = {
    task.name: task
    for module in (primer, forward, backward, networks, layer, challenges, modern)
    for task in module.TASKS
}
QUESTIONS = {task.name: task for task in questions.TASKS}
