[
  {
    "insert": [
      {
        "id": "praxisd-package",
        "name": "praxisd"
      }
    ]
  }
]
