"""The code that triangle.yaml describes."""


def triangle(a, b, c):
    short, middle, long = sorted([a, b, c])
    if short <= 0:
        raise ValueError("a side is not positive")
    if short + middle <= long:
        return "not a triangle"
    if short == long:
        return "equilateral"
    if short == middle or middle == long:
        return "isosceles"
    if short * short + middle * middle == long * long:
        return "right"
    return "scalene"
