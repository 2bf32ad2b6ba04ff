format: 1
name: calendar.monthrange
description: The weekday on which a month starts, and its number of days.
parameters:
  - name: year
    type: int
    categories:
      - name: Range
        choices:
          - {name: before 1, where: year < 1}
          - {name: that of datetime, base: true, where: 1 <= year <= 9999}
          - {name: after 9999, where: year > 9999}
      - name: Type
        choices:
          - {name: common, base: true, where: year % 4 != 0}
          - {name: leap, where: year % 4 == 0 and year % 100 != 0}
          - {name: common century, where: year % 100 == 0 and year % 400 != 0}
          - {name: leap century, where: year % 400 == 0}
  - name: month
    type: int
    choices:
      - {name: January, base: true, where: month == 1}
      - {name: February, where: month == 2}
      - {name: 30 days, where: "month in [4, 6, 9, 11]"}
      - {name: 31 days, where: "month in [3, 5, 7, 8, 10]"}
      - {name: December, where: month == 12}
      - {name: below 1, error: true, where: month < 1}
      - {name: above 12, error: true, where: month > 12}
