"""The code that next_date.yaml describes."""


def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def days_in(month, year):
    if month == 2:
        return 29 if is_leap(year) else 28
    if month in (4, 6, 9, 11):
        return 30
    return 31


def next_date(year, month, day):
    if year < 1582 or year > 2100:
        raise ValueError("year out of range")
    if month < 1 or month > 12:
        raise ValueError("month out of range")
    if day < 1 or day > 31:
        raise ValueError("day out of range")
    last = days_in(month, year)
    if day > last:
        raise ValueError("no such day in this month")
    if day < last:
        day += 1
    elif month < 12:
        day, month = 1, month + 1
    else:
        day, month, year = 1, 1, year + 1
    return year, month, day
